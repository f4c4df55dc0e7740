#include "route_options.h"

#include "output.h"

#include <math.h>

lk_route_settings lk_route_given = {NAN, NAN, NAN, NAN};

static const double *if_given(const double *setting)
{
    return isnan(*setting) ? nullptr : setting;
}

bool lk_take_route_options(lk_search_options *search, lk_error *error)
{
    if (if_given(&lk_route_given.recall)) {
        if (!search->route || !strcasestr(search->route, "fast"))
            return lk_refuse(error, "--recall needs --via fast");
        if (lk_route_given.recall == 0)
            return lk_refuse(error, "--recall must be above 0, as in --recall 0.95");
        search->recall = lk_route_given.recall;
    }
    search->c_same = if_given(&lk_route_given.c_same);
    search->c_diff = if_given(&lk_route_given.c_diff);
    search->reach = if_given(&lk_route_given.reach);
    return !(search->c_same || search->c_diff || search->reach) ||
           (search->route && strcasestr(search->route, "shell")) ||
           lk_refuse(error, "--c-same, --c-diff and --reach need --via shell");
}
