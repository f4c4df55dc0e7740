/* Cutting a part out of a picture. */
#pragma once

#include "base/image.h"
#include "media/raster.h"

/* Clips `box` to a picture of the size `whole`, and fails if nothing is left. */
bool lk_box_clip(lk_box *box, lk_size whole, lk_error *error);

/* The part within a clipped box, shrunk if need be to a longer side of `side`. `image` shows all of
 * the picture, at any scale. */
lk_image *lk_crop(const lk_image *image, lk_size whole, lk_box box, int side);
