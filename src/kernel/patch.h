/* What can be said of a patch: a small square of floats, in rows from the top with no padding. */
#pragma once

#include "kernel/isa.h"

enum {
    LK_PATCH = LK_LANES,
    LK_PATCH_AREA = LK_PATCH * LK_PATCH,
};

typedef struct {
    /* The unit vector along which most of the gradient near the centre points. */
    void (*direction)(const float *patch, float unit[2]);
    /* The cosine transform, unscaled: term v * LK_PATCH + u has u half-waves across and v down. */
    void (*spectrum)(const float *patch, float *terms);
} lk_patch_kernels;

LK_DECLARE_KERNELS(patch)
