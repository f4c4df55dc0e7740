/* PNG without the decoder program: pictures for people to look at, and sketches from them. */
#pragma once

#include "likeness.h"
#include "media/raster.h"

#include <stdio.h>

bool lk_png_write(const lk_image *image, const char *path, lk_error *error);

/* Fills an empty raster from the start of `file`, if that is a sound PNG of modest size. */
bool lk_png_read(FILE *file, lk_raster *raster);
