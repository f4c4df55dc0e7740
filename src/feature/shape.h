/* The descriptor of the method `shape`. */
#pragma once

#include "feature/silhouette.h"

enum {
    LK_SHAPE_GRID = 4,
    LK_SHAPE_ORIENTATIONS = 8,
};

typedef struct {
    /* Grids of 4x4, 2x2 and 1 histograms, row by row. */
    float fine[LK_SHAPE_GRID * LK_SHAPE_GRID][LK_SHAPE_ORIENTATIONS];
    float coarse[4][LK_SHAPE_ORIENTATIONS];
    float whole[LK_SHAPE_ORIENTATIONS];
    float silhouette[LK_INVARIANTS];
} lk_shape;
