/* The descriptors of one method in a view, as numbered rows. Any thread may call anything here.
 * A failure to read the catalogue shows in lk_view_ok. */
#pragma once

#include "search/scaling.h"
#include "search/view.h"
#include "store/column.h"

#define LK_NO_ROW UINT32_MAX

typedef struct {
    lk_view *view;
    const lk_stored_method *method;
    const lk_key *keys; /* of each row; rows that the view hides are among them */
    size_t count;
    GHashTable *kept; /* what lk_corpus_keep and lk_corpus_column have built */
    size_t fetched;   /* the cost so far of reading from the catalogue, in rows */
    /* Optional, and set before any use: what is loaded or measured is rescaled. Columns are not. */
    const lk_scaling *scaling;
    lk_spread *spreads; /* for the scaling, once the corpus is loaded */
} lk_corpus;

lk_corpus *lk_corpus_new(lk_view *view, const lk_stored_method *method);
/* Rows with no method and no descriptors, to rank by scores. Takes over the array of lk_key. */
lk_corpus *lk_corpus_of_keys(lk_view *view, GArray *keys);
void lk_corpus_free(lk_corpus *corpus);

/* Something that a route derives from a corpus, on first use. */
typedef struct {
    void *(*build)(lk_corpus *corpus, const void *argument); /* holds the view's lock */
    GDestroyNotify free;
} lk_keepsake;

/* What `kind` builds. It lasts as long as the corpus; `argument` serves the first call only. */
void *lk_corpus_keep(lk_corpus *corpus, const lk_keepsake *kind, const void *argument);

/* A file or a column of the cache, which the corpus remembers by its name. Empty after a failure.
 */
const lk_cached *lk_corpus_file(lk_corpus *corpus, const lk_cache_entry *entry);
const lk_cached *lk_corpus_records(lk_corpus *corpus, const lk_column_spec *spec);

/* Gives back the memory that those take, until they are next read. */
void lk_corpus_rest(lk_corpus *corpus);

/* A record for each row. NULL after a failure, or if there are no rows. */
const void *lk_corpus_column(lk_corpus *corpus, const lk_column_spec *spec);

/* The column of each row's code. */
const void *lk_corpus_codes(lk_corpus *corpus, const lk_coding *coding);

/* The n-th of a sequence of rows, any stretch of which is spread evenly and in no special order. */
static inline size_t lk_corpus_spread_row(const lk_corpus *corpus, size_t n)
{
    return (size_t)((uint64_t)(uint32_t)(n * 0x9E3779B9) * corpus->count >> 32);
}

/* The first row of each item id below `*count`, or LK_NO_ROW. */
const uint32_t *lk_corpus_rows_by_item(lk_corpus *corpus, size_t *count);

/* Whether some item has several rows. It looks at them all. */
bool lk_corpus_has_parts(const lk_corpus *corpus);

/* The row that describes the same moment as a key of any corpus: of its item's rows, the last that
 * starts by then, or else the first. `first` is that first row, or LK_NO_ROW. */
uint32_t lk_corpus_row_at(const lk_corpus *corpus, uint32_t first, lk_key key);

/* Every descriptor, in memory and aligned: in `form`, or as stored if that is NULL. Vectors lie end
 * to end. NULL after a failure. */
const lk_descriptor *lk_corpus_load(lk_corpus *corpus, const lk_coding *form);

/* Writes one row's descriptor, likewise, to `out`. Returns its size, or 0 after a failure. */
size_t lk_corpus_fetch(lk_corpus *corpus, const lk_coding *form, size_t row, void *out);

/* Rescales a query as the rows are. */
void lk_corpus_rescale(lk_corpus *corpus, float *vector);

/* Distances to the given rows, or to all if `rows` is NULL; NaN for any that cannot be read.
 * Descriptors come from the catalogue until that has cost as much as loading them all. */
void lk_corpus_measure(lk_corpus *corpus, const lk_metric *metric, lk_descriptor query,
                       const uint32_t *rows, size_t count, float *out);
