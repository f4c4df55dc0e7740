/* What can be said of a patch: a small square of floats, in rows from the top with no padding. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>

enum {
    LK_PATCH = LK_LANES,
    LK_PATCH_AREA = LK_PATCH * LK_PATCH,
};

/* Covariances over two patches a and b, where x and y are the slopes of a. */
typedef struct {
    float aa, ab, bb;
    float xx, xy, yy;
    float xa, ya, xb, yb;
    float mean_a, mean_b;
} lk_covariances;

typedef struct {
    /* The unit vector along which most of the gradient near the centre points. */
    void (*direction)(const float *patch, float unit[2]);
    /* The cosine transform, unscaled: term v * LK_PATCH + u has u half-waves across and v down. */
    void (*spectrum)(const float *patch, float *terms);
    /* These patches lie in larger pictures with rows of `stride`, a pixel or more from the edges.
     */
    void (*covary)(const float *a, const float *b, ptrdiff_t stride, lk_covariances *out);
} lk_patch_kernels;

LK_DECLARE_KERNELS(patch)
