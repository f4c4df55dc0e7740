#include "search/route.h"

#define ADDRESS(name) &lk_route_##name,
static const lk_route *const routes[] = {LK_EACH_ROUTE(ADDRESS)};

const lk_choice *lk_route_at(size_t n)
{
    return n < G_N_ELEMENTS(routes) ? &routes[n]->choice : NULL;
}
