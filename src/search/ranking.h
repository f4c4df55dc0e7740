/* The best rows of a corpus so far. Rows that tie with the last are all kept, for names to decide
 * between. Of the rows of one item, only the best is kept. */
#pragma once

#include "base/select.h"
#include "search/corpus.h"

/* Items that one query leaves out. Most leave out only one, which needs no table. */
typedef struct {
    int64_t item; /* or 0 */
    bool *items;  /* by id, or NULL */
    size_t count;
} lk_bar;

static inline bool lk_bars(const lk_bar *bar, int64_t item)
{
    return item == bar->item || (bar->items && (size_t)item < bar->count && bar->items[item]);
}

/* An imported row's name, or "" if it must be looked up. */
typedef char lk_short_name[16];

typedef struct {
    const lk_corpus *corpus;
    size_t limit;
    lk_bar bar;
    float ceiling;  /* nothing farther can get in */
    GArray *picks;  /* lk_pick; best first after lk_ranking_settle */
    size_t settled; /* how many there were then */
    size_t examined;
    bool scored; /* the values are not distances, but scores with their signs turned */
    const lk_short_name *names; /* optional: of every row */
} lk_ranking;

lk_ranking lk_ranking_start(const lk_corpus *corpus, size_t limit, float within, lk_bar bar);
void lk_ranking_clear(lk_ranking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_ranking, lk_ranking_clear)

/* Whether the row may be a result at all. */
static inline bool lk_ranking_admits(const lk_ranking *ranking, size_t row)
{
    if (!ranking->bar.item && !ranking->bar.items && !ranking->corpus->view->hidden)
        return true; /* which spares a read from far away */
    int64_t item = ranking->corpus->keys[row].item;
    return !lk_bars(&ranking->bar, item) && lk_view_shows(ranking->corpus->view, item);
}

/* Of a value for each row, sets to NaN those of the rows that it does not admit. */
void lk_ranking_mask(const lk_ranking *ranking, float *values);

/* Offers the full distances of `rows`, or of all if it is NULL, and counts them as examined. No row
 * may be offered twice. */
void lk_ranking_offer(lk_ranking *ranking, const uint32_t *rows, const float *distances,
                      size_t count);

/* Offers one row, and keeps the ceiling close to the least it can be. */
void lk_ranking_propose(lk_ranking *ranking, uint32_t row, float distance);

/* Sorts the picks, drops those past the limit, and lowers the ceiling. */
void lk_ranking_settle(lk_ranking *ranking);

/* The key of a pick, by its place. */
static inline lk_key lk_ranking_key(const lk_ranking *ranking, size_t place)
{
    return ranking->corpus->keys[g_array_index(ranking->picks, lk_pick, place).row];
}

/* Gives the first `count` picks of a settled ranking these scores, higher being better, and sorts
 * them. Equal scores keep their order, and the other picks follow in theirs. */
void lk_ranking_rescore(lk_ranking *ranking, const float *scores, size_t count);

typedef void (*lk_measure_fn)(const void *context, const uint32_t *rows, size_t count, float *out);

/* Measures rows, sorted by a value that their distance cannot fall below, in batches between which
 * the ceiling falls. Stops, and is false, once the next is above it. */
bool lk_ranking_follow(lk_ranking *ranking, const lk_pick *next, size_t count,
                       lk_measure_fn measure, const void *context);

/* Given a value for each row that its distance cannot fall below, measures rows by rising bound
 * until no other can get in. A NaN leaves its row out. Spoils `bounds`. */
void lk_ranking_refine(lk_ranking *ranking, float *bounds, lk_measure_fn measure,
                       const void *context);
