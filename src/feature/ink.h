/* The strokes of a drawing, whatever the pen and the paper. */
#pragma once

#include "base/image.h"

/* Black strokes on white; NULL if there are none. `only_lines` says whether they are all there is
 * to the image, as against areas of colour. */
lk_image *lk_lift_ink(const lk_image *image, bool *only_lines);

/* The part of that which has the strokes, stray specks aside, with a white margin. */
lk_image *lk_crop_to_ink(const lk_image *ink);
