/* EXIF's eight orientations. Anything outside 2 to 8 means upright. */
#pragma once

#include "base/image.h"
#include "media/raster.h"

/* From an EXIF block, with or without its "Exif" label. 0 if it has none. */
int lk_exif_orientation(const uint8_t *bytes, size_t size);

/* What `size` becomes once the picture is upright. */
lk_size lk_size_upright(lk_size size, int orientation);

/* Makes an upright image of an RGB raster, and uses up its pixels. */
lk_image *lk_raster_upright(lk_raster *raster);
