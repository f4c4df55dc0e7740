/* From a decoder's raster to an upright, opaque sRGB image. */
#pragma once

#include "base/image.h"
#include "media/srgb.h"

/* The image is at most `side` pixels each way. Uses up the raster's pixels. If it has an alpha
 * channel, `opacity` gets that as a grey image. */
lk_image *lk_develop(lk_raster *raster, int side, lk_profiles *profiles, lk_image **opacity);
