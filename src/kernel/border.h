/* For kernels that read past the border of a plane, which repeats. */
#pragma once

#include "kernel/plane.h"

typedef struct {
    alignas(64) float values[LK_LANES + LK_LARGEST_PLANE + LK_LANES];
} lk_padded_row;

/* The row `offset` below row `y`. */
static inline const float *lk_row_near(const float *plane, size_t side, size_t y, int offset)
{
    ptrdiff_t row = (ptrdiff_t)y + offset, last = (ptrdiff_t)side - 1;
    row = row < 0 ? 0 : row;
    return plane + (row > last ? last : row) * side;
}

/* A copy of `row`, kept in `space`, that can be read LK_REACH past each end. */
static inline const float *lk_pad_row(const float *restrict row, size_t side,
                                      lk_padded_row *restrict space)
{
    float *copy = space->values + LK_LANES;
    for (size_t x = 0; x < side; x++)
        copy[x] = row[x];
    for (int step = 0; step < LK_REACH; step++) {
        copy[-1 - step] = row[0];
        copy[side + step] = row[side - 1];
    }
    return copy;
}
