/* The options that tune --via fast and --via shell, for the commands that take a route. */
#pragma once

#include "command.h"

typedef struct {
    double recall, c_same, c_diff, reach; /* NaN unless given */
} lk_route_settings;

extern lk_route_settings lk_route_given;

/* clang-format off */
#define LK_ROUTE_OPTIONS \
    {"recall", 0, "SHARE", "with --via fast: the least share of the nearest to find " \
     "(default: 0.95)", .number = &lk_route_given.recall}, \
    {"c-same", 0, "DISTANCE", "with --via shell: how deep to search the nearest cluster " \
     "(default: tuned; see 'likeness info')", .number = &lk_route_given.c_same}, \
    {"c-diff", 0, "DISTANCE", "with --via shell: how deep to search the other clusters", \
     .number = &lk_route_given.c_diff}, \
    {"reach", 0, "RATIO", "with --via shell: skip clusters more than this many times as far " \
     "as the nearest", .number = &lk_route_given.reach}
/* clang-format on */

/* Sets those that were given. Refuses them if `search->route` does not mention their route. */
bool lk_take_route_options(lk_search_options *search, lk_error *error);
