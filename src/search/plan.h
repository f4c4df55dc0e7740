/* Search options, checked against a view and ready to serve any number of queries on any threads.
 */
#pragma once

#include "search/route.h"

typedef struct {
    lk_view *view;
    lk_search_options options; /* its strings are the caller's */
    const lk_route *route;
    const lk_scaling *scaling; /* or NULL */
    lk_term *terms;            /* one for each method, without their queries */
    size_t count;
    char *method, *metric; /* as results name them */
} lk_plan;

/* Checks as much of the options as can be without an index. */
bool lk_plan_check(const lk_search_options *options, lk_error *error);

/* Borrows `view`. */
lk_plan *lk_plan_new(lk_view *view, const lk_search_options *options, lk_error *error);
void lk_plan_free(lk_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_plan, lk_plan_free)

/* The settled ranking, over the first term's corpus, for one query descriptor a term. */
lk_ranking lk_plan_rank(const lk_plan *plan, const lk_descriptor *queries, int64_t except,
                        unsigned threads);
