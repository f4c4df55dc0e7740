/* Decoding a JPEG at the smallest scale that will do. */
#pragma once

#include "likeness.h"
#include "media/jpeg_dc.h"
#include "media/raster.h"

#include <stdio.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
    FILE *stream; /* read from its start when `bytes` is NULL */
} lk_jpeg_source;

/* Fills an empty raster with enough pixels for the picture within `box`. `dc` may be NULL.
 * The caller clears the raster, even after a failure. */
bool lk_jpeg_decode(const lk_jpeg_source *source, lk_size box, lk_dc_reader *dc, lk_raster *raster,
                    lk_error *error);
