/* Reading a file of named vectors, in any format, a batch of rows at a time. */
#pragma once

#include "base/error.h"

constexpr float LK_LARGEST_VALUE =
    1e15F; /* so that a sum of squared differences still fits a float */

enum {
    LK_WIDTH_LIMIT = 1 << 20 /* values in a vector */
};

typedef struct {
    GArray *values;   /* floats, row after row */
    GPtrArray *names; /* the row's number from 0, where the file gives none */
    GArray *lines;    /* size_t; 0 in a binary file */
} lk_vector_batch;

lk_vector_batch lk_vector_batch_new(void);
void lk_vector_batch_clear(lk_vector_batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_vector_batch, lk_vector_batch_clear)

typedef struct lk_vector_reader lk_vector_reader;

lk_vector_reader *lk_vector_reader_open(const char *path, lk_error *error);
void lk_vector_reader_close(lk_vector_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_vector_reader, lk_vector_reader_close)

size_t lk_vector_reader_width(const lk_vector_reader *reader);

/* Makes the numbers that name rows start at `first`, not 0. */
void lk_vector_reader_number_from(lk_vector_reader *reader, size_t first);

/* Replaces the batch with the next `most` rows, or with none at the end of the file. A file with no
 * rows at all is an error, and so is a value that is not finite or is past the limit. */
bool lk_vector_reader_fill(lk_vector_reader *reader, lk_vector_batch *batch, size_t most,
                           lk_error *error);

/* Puts the place of a batch's row before the message in `error`, and is false. */
bool lk_vector_blame(const char *path, const lk_vector_batch *batch, size_t row, lk_error *error);

/* The first of `count` values that is not finite or is past the limit, as an error. */
bool lk_check_values(const float *values, size_t count, lk_error *error);
