/* Filters and statistics over planes: squares of floats, in rows from the top with no padding. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>

enum {
    LK_LARGEST_PLANE = 128, /* a plane's side is a multiple of LK_LANES, up to this */
    LK_REACH = 4,           /* of a filter, to each side */
    LK_TAPS = 2 * LK_REACH + 1,
};

typedef struct {
    float mean, deviation;
    float skew; /* the cube root of the third central moment */
} lk_moments;

typedef struct {
    /* The moments of each cell of a `cells` by `cells` grid, row by row. */
    void (*moments)(const float *plane, size_t side, size_t cells, lk_moments *out);
    /* Correlates the rows with `across` and the columns with `down`. The border repeats. */
    void (*filter)(const float *plane, size_t side, const float across[LK_TAPS],
                   const float down[LK_TAPS], float *out);
    /* The mean of each 2x2 block, as a plane of half the side. */
    void (*halve)(const float *plane, size_t side, float *out);
} lk_plane_kernels;

LK_DECLARE_KERNELS(plane)
