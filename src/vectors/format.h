/* A format of vector file. Each is one file, and one line in the table in formats.c. */
#pragma once

#include "base/error.h"

typedef struct {
    float *values;    /* the caller's, with room for the file's width */
    const char *name; /* NULL if the file has no names; lasts until the next row */
    size_t line;      /* 0 in a binary file */
} lk_vector_row;

typedef enum {
    LK_READ_FAILED,
    LK_READ_ROW,
    LK_READ_END,
} lk_read;

typedef struct {
    const char *extension;
    bool named; /* the rows that it writes carry their names */

    /* Returns the state for `next` and `close`, and sets the number of values in a row. */
    void *(*open)(const char *path, size_t *width, lk_error *error);
    lk_read (*next)(void *state, lk_vector_row *row, lk_error *error);
    void (*close)(void *state);

    void (*append_header)(GString *out, size_t count, size_t width); /* optional */
    void (*append_row)(GString *out, const char *name, const float *values, size_t width);
} lk_vector_format;

extern const lk_vector_format lk_text_format, lk_csv_format, lk_tsv_format, lk_npy_format,
    lk_fvecs_format;

/* By the path's extension. Any that is not known means text. */
const lk_vector_format *lk_vector_format_of(const char *path);

/* Where the names go of a file that cannot hold them: one a line, beside it. */
char *lk_names_path(const char *path);
