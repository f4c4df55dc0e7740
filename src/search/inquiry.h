/* One query on its way from clues to a ranking. Each clue adds terms; one term goes by the plan's
 * route, several are fused, and a re-ranker may then reorder the best. */
#pragma once

#include "search/example.h"

/* Adds to a hit what a clue or a re-ranker knows of it. `results` is an arena. */
typedef struct {
    void (*explain)(void *state, lk_results *results, lk_hit *hit);
    void *state;
    GDestroyNotify free;
} lk_explainer;

struct lk_inquiry {
    const lk_plan *plan;
    lk_bench *bench;
    unsigned threads;

    GArray *terms;      /* lk_term */
    GArray *examples;   /* lk_example_file: left out of the results, and seen by re-rankers */
    GArray *sketches;   /* lk_example_file: only left out */
    GArray *explainers; /* lk_explainer */
    lk_bar bar;
    lk_corpus *matched;            /* the rows to rank, when no term has a corpus */
    GPtrArray *blocks;             /* what the terms point to; each goes to g_free */
    char *title, *method, *metric; /* as the results name them */
};

lk_inquiry lk_inquiry_start(const lk_plan *plan, lk_bench *bench, unsigned threads);
void lk_inquiry_clear(lk_inquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_inquiry, lk_inquiry_clear)

/* Adds a term, and says in the results that this method and metric, which may be NULL, were used.
 */
void lk_inquiry_add_term(lk_inquiry *inquiry, lk_term term, const char *method, const char *metric);

/* Adds a term for each of the plan's methods, and takes the example over. */
void lk_inquiry_add_example(lk_inquiry *inquiry, lk_example_file *example, float weight);

/* Keeps an item, if it is not 0, out of the ranking. */
void lk_inquiry_bar(lk_inquiry *inquiry, int64_t item);

/* The term that goes by the plan's route, or NULL if the terms are to be fused. */
const lk_term *lk_inquiry_lone_term(const lk_inquiry *inquiry);

/* The ranking that the inquiry starts from, for a caller that runs the route itself. */
lk_ranking lk_inquiry_begin(lk_inquiry *inquiry);

/* Fills in a settled ranking, which may be longer than the plan's limit and must not outlive the
 * inquiry. The caller clears it, also after a failure. */
bool lk_inquiry_rank(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error);
