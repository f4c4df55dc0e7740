/* From a libvips image of any depth and colour space to a small 8-bit raster. */
#pragma once

#include "media/raster.h"

#include <vips/vips.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VipsImage, g_object_unref)

/* How many bytes `read_pixels` holds at once, beyond what the loader does. */
uint64_t memory_to_read(VipsImage *image, int shrink);

/* Reads the image once, from the top, and averages squares of `shrink` pixels. Sets all of the
 * raster but its orientation. A failure leaves its reason in libvips's error buffer. */
bool read_pixels(VipsImage *image, int shrink, lk_raster *raster);
