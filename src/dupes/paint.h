/* Where two pictures differ, telling what an editor adds from what a camera sees. Bars, frames and
 * windows are flat; lettering is bolder than what it hides, or only lightens or only darkens it. */
#pragma once

#include "dupes/layover.h"

typedef enum {
    LK_NONE_PAINTED,
    LK_FIRST_PAINTED,
    LK_SECOND_PAINTED,
    LK_ONE_PAINTED, /* but there is no telling which */
    LK_NOT_PAINT,   /* both have something of their own */
} lk_painter;

/* Accounts for the tiles that are marked in `changed`. */
lk_painter lk_find_painter(const lk_layover *l, const bool *changed);
