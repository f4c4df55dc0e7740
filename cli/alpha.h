/* --alpha, for the commands that can run VisualRank. */
#pragma once

#include "command.h"

extern double lk_alpha_setting; /* NaN unless given */

/* clang-format off */
#define LK_ALPHA_OPTION \
    {"alpha", 0, "P", "VisualRank's probability of a jump, from 0.001 to 1 (default: 0.15)", \
     .number = &lk_alpha_setting}
/* clang-format on */

/* NULL if it was not given. */
const double *lk_alpha_given(void);

/* Sets it in `search`. Refuses it if the re-rankers there do not include visualrank. */
bool lk_take_alpha(lk_search_options *search, lk_error *error);
