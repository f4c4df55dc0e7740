/* A 3D model's thumbnail. */
#pragma once

#include "media/raster.h"
#include "media/surface.h"

/* Fills an empty raster with a square picture of the triangles, seen from the front, a little from
 * the right and from above. There must be one, and each must have a finite area above zero. */
void draw_portrait(const lk_triangle *triangles, size_t count, bool z_is_up, int side,
                   lk_raster *raster);
