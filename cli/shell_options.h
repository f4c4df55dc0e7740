/* The options that override the tuning of --via shell, for the commands that take a route. */
#pragma once

#include "command.h"

typedef struct {
    double c_same, c_diff, reach; /* NaN unless given */
} lk_shell_settings;

extern lk_shell_settings lk_shell_given;

/* clang-format off */
#define LK_SHELL_OPTIONS \
    {"c-same", 0, "DISTANCE", "with --via shell: how deep to search the nearest cluster " \
     "(default: tuned; see 'likeness info')", .number = &lk_shell_given.c_same}, \
    {"c-diff", 0, "DISTANCE", "with --via shell: how deep to search the other clusters", \
     .number = &lk_shell_given.c_diff}, \
    {"reach", 0, "RATIO", "with --via shell: skip clusters more than this many times as far " \
     "as the nearest", .number = &lk_shell_given.reach}
/* clang-format on */

/* Sets those that were given. Refuses them if `search->route` does not mention the shell. */
bool lk_take_shell_options(lk_search_options *search, lk_error *error);
