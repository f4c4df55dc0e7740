/* Search options, checked against a view and ready to serve any number of queries on any threads.
 */
#pragma once

#include "search/reranker.h"
#include "search/route.h"

enum {
    LK_DEFAULT_LIMIT = 20
};

typedef struct {
    lk_view *view;
    lk_search_options options; /* its strings are the caller's */
    const lk_route *route;
    const lk_reranker *reranker;
    struct lk_gallery *gallery;
    const lk_scaling *scaling; /* or NULL */
    lk_term *terms; /* one for each method that examples are compared by, without their queries */
    size_t count;
    GPtrArray *others;     /* the corpora that lk_plan_corpus has opened */
    GPtrArray *siblings;   /* the plans that lk_plan_for_medium has made */
    char *method, *metric; /* as results name them */
} lk_plan;

/* The one of `methods` called `name`, unless it is missing or stale; the error says what to do. */
const lk_stored_method *lk_method_stored(const GPtrArray *methods, const char *name,
                                         lk_error *error);

/* Borrows `view`. */
lk_plan *lk_plan_new(lk_view *view, const lk_search_options *options, lk_error *error);
void lk_plan_free(lk_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_plan, lk_plan_free)

/* The same plan, but with the default method for another medium. It lasts as long as `plan`. */
const lk_plan *lk_plan_for_medium(const lk_plan *plan, int medium, lk_error *error);

/* The corpus of a method that a clue or a re-ranker needs. It lasts as long as the plan. */
lk_corpus *lk_plan_corpus(const lk_plan *plan, const char *method, lk_error *error);

/* Fails, saying that the route cannot do `task`, unless it is auto or scan. */
bool lk_plan_goes_plainly(const lk_plan *plan, const char *task, lk_error *error);

/* Fails if the options rule out a ranking that no one distance gives. */
bool lk_plan_may_fuse(const lk_plan *plan, lk_error *error);

/* Adds `name`, unless it is NULL or there already, to a list like "a+b", which may be NULL. */
void lk_name_also(char **list, const char *name);

/* Checks the options, and opens the view that they ask for. */
lk_view *lk_plan_view(const lk_index *index, const lk_search_options *options, lk_error *error);
