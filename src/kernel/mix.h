/* Weighted sums of the rows of a table, where most weights are zero. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>

enum {
    LK_MOST_MIXED = 256, /* rows */
};

typedef struct {
    /* Writes the first `width` values of Σ weights[r] table[r]. Rows hold `stride` floats, a
     * multiple of LK_LANES. A value does not depend on how many others are asked for. */
    void (*rows)(const float *weights, const float *table, size_t count, size_t stride,
                 size_t width, float *out);
} lk_mix_kernels;

LK_DECLARE_KERNELS(mix)
