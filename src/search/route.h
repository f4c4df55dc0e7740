/* A route is a way to find the rows nearest a query. Each is one file, and one line below. */
#pragma once

#include "search/errand.h"

typedef struct {
    lk_choice choice;
    /* Optional: fails, saying why, if the route cannot serve this corpus and metric. */
    bool (*suits)(const lk_term *term, lk_error *error);
    /* One of these is set. It offers the ranking every row that should be in it. */
    void (*run)(const lk_term *term, const lk_search_options *options, lk_ranking *ranking);
    /* The same for each errand that is not done. They share a corpus, a metric and a limit. */
    void (*run_many)(lk_errand *errands, size_t count, const lk_search_options *options,
                     unsigned threads);
} lk_route;

/* The first is the default. The line X(name) has route_name.c built. */
/* clang-format off */
#define LK_EACH_ROUTE(X) \
    X(auto) \
    X(scan) \
    X(bound) \
    X(fast) \
    X(bits) \
    X(cluster) \
    X(shell) \
    /* end of the list */
/* clang-format on */

#define LK_DECLARE_ROUTE(name) extern const lk_route lk_route_##name;
LK_EACH_ROUTE(LK_DECLARE_ROUTE)

const lk_choice *lk_route_at(size_t n);

/* The test of a route that serves one metric, which in turn suits only `method`. */
bool lk_route_needs(const lk_route *route, const lk_term *term, const char *method,
                    const lk_metric *metric, lk_error *error);
