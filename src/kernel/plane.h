/* Filters and statistics over planes: squares of floats, in rows from the top with no padding. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>

enum {
    LK_LARGEST_PLANE = 128 /* a plane's side is a multiple of LK_LANES, up to this */
};

typedef struct {
    float mean, deviation;
    float skew; /* the cube root of the third central moment */
} lk_moments;

typedef struct {
    /* The moments of each cell of a `cells` by `cells` grid, row by row. */
    void (*moments)(const float *plane, size_t side, size_t cells, lk_moments *out);
} lk_plane_kernels;

LK_DECLARE_KERNELS(plane)
