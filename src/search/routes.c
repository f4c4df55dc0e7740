#include "search/route.h"

#define ADDRESS(name) &lk_route_##name,
static const lk_route *const routes[] = {LK_EACH_ROUTE(ADDRESS)};

const lk_choice *lk_route_at(size_t n)
{
    return n < G_N_ELEMENTS(routes) ? &routes[n]->choice : nullptr;
}

bool lk_route_needs(const lk_route *route, const lk_term *term, const char *method,
                    const lk_metric *metric, lk_error *error)
{
    return term->metric == metric ||
           lk_fail(error, LK_ERROR_USAGE,
                   "the route %s serves only the method %s with the metric %s, not %s with %s; "
                   "choose those, or the route auto",
                   route->choice.name, method, metric->choice.name, term->corpus->method->name,
                   term->metric->choice.name);
}
