/* What a picture has beyond the frame of another. */
#pragma once

#include "metric/affine.h"

typedef enum {
    LK_MARGIN_NONE,
    LK_MARGIN_BORDER, /* flat, and unlike what it surrounds */
    LK_MARGIN_PLAIN,  /* more of a flat background */
    LK_MARGIN_SCENE,
} lk_margin;

/* `map` takes `sheet` to `other`. */
lk_margin lk_margin_of(const lk_sheet *sheet, lk_affine map, const lk_sheet *other);
