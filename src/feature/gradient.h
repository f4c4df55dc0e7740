/* The slope of an image's lightness, and its edges, on the square of planes.h. */
#pragma once

#include "feature/planes.h"

typedef struct {
    float length[LK_AREA];    /* in L* a pixel */
    float direction[LK_AREA]; /* towards the light, in turns clockwise from the right: 0 to 1 */
} lk_gradient;

const lk_gradient *lk_canvas_gradient(lk_canvas *canvas);

typedef struct {
    size_t count;
    uint16_t at[LK_AREA]; /* y * LK_SIDE + x */
} lk_edge_points;

const lk_edge_points *lk_canvas_edge_points(lk_canvas *canvas);
