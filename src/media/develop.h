/* From a decoder's raster to an upright, opaque sRGB image. */
#pragma once

#include "base/image.h"
#include "media/srgb.h"

/* The image is at most `side` pixels each way. Uses up the raster's pixels. */
lk_image *lk_develop(lk_raster *raster, int side, lk_profiles *profiles);

/* What `size` becomes once the picture is upright. */
lk_size lk_size_upright(lk_size size, int orientation);

/* Hands the pixels of an RGB raster to a new image. */
lk_image *lk_raster_to_image(lk_raster *raster);
