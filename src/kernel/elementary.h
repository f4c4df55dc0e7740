/* Elementary functions from arithmetic alone. Unlike the C library's, they vectorise, and they give
 * the same bits on every system. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float lk_larger(float a, float b)
{
    return a > b ? a : b;
}

static inline float lk_smaller(float a, float b)
{
    return a < b ? a : b;
}

/* Good to two parts in a million. A float's bits are close to a linear function of its logarithm,
 * so a third of them, re-biased, is a first guess for Newton's method. */
static inline float lk_cube_root(float x)
{
    const int32_t bias = 0x2a5137a0;
    float size = fabsf(x), root;
    int32_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits = (int32_t)((float)bits * (1.0F / 3)) + bias;
    memcpy(&root, &bits, sizeof root);
    root = (root + root + size / (root * root)) * (1.0F / 3);
    root = (root + root + size / (root * root)) * (1.0F / 3);
    return size > 0 ? copysignf(root, x) : 0;
}
