/* From a file that is given as a query to its descriptors. */
#pragma once

#include "feature/method.h"
#include "media/raster.h"
#include "media/reader.h"
#include "search/plan.h"

/* One thread's means of reading files. Zeroed, it is ready. */
typedef struct {
    lk_reader *reader;
    lk_canvas *canvas;
    const lk_index *lender; /* of the reader, or NULL */
} lk_bench;

/* A bench whose decoder outlasts the call. */
lk_bench lk_bench_borrow(const lk_index *index);
void lk_bench_clear(lk_bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_bench, lk_bench_clear)

typedef struct {
    char *name;             /* absolute, for a file; empty for a vector or bytes */
    int64_t item;           /* that has its content, or 0 */
    int64_t device, inode;  /* 0 if the file is away */
    bool whole;             /* it is the item under all its names, and not one file */
    bool wanted;            /* it asks for what is like it, not unlike */
    int medium;             /* as in lk_kind_info; 0 unless a method has had to know it */
    float seconds;          /* of its first part, if the descriptors are the catalogue's; or NaN */
    GPtrArray *descriptors; /* for each term of the plan, a GArray of some parts' lk_descriptors */
    lk_image *image; /* its first working image, or that of its box; NULL if there was no need */
    lk_box frame;    /* the part of the file that `image` shows */
    lk_size size;    /* of the whole file, if there is an `image` */
} lk_example_file;

/* Takes descriptors from the catalogue if it has the content, and otherwise makes them as indexing
 * would. An indexed file whose drive is away is found by its name, and so is an imported row. */
bool lk_example_read(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                     lk_example_file *example, lk_error *error);

/* Decodes the clue's file, to a picture that is the bench's. The example gets no descriptors. */
bool lk_example_picture(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                        lk_example_file *example, lk_picture *picture, lk_error *error);

/* The example that the catalogue has as `item`, under `name`. */
bool lk_example_stored(const lk_plan *plan, int64_t item, const char *name,
                       lk_example_file *example, lk_error *error);
void lk_example_clear(lk_example_file *example);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_example_file, lk_example_clear)

/* Whether `name`, one of those of `item`, is the example itself. */
bool lk_example_is(const lk_example_file *example, int64_t item, const lk_name *name);

/* The example's item if the view shows it under no other name, else 0. */
int64_t lk_example_sole_item(const lk_example_file *example, lk_view *view);
