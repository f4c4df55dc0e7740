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

/* The natural logarithm of a normal, positive x, to about 1e-6. With x = 2ⁿ m and m near 1,
 * ln m = 2 artanh((m - 1) / (m + 1)), whose series is short. */
static inline float lk_log(float x)
{
    const int32_t root_half = 0x3f3504f3, unit = 1 << 23;
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits - root_half) >> 23;
    bits -= exponent * unit;
    memcpy(&x, &bits, sizeof x);
    float t = (x - 1) / (x + 1), s = t * t;
    return (float)exponent * 0.69314718F +
           t * (2 + s * (2.0F / 3 + s * (2.0F / 5 + s * (2.0F / 7))));
}

/* Keys's cubic at distance t from a sample, with slope `a` at t = 1. */
static inline double lk_cubic(double t, double a)
{
    t = fabs(t);
    return t < 1   ? ((a + 2) * t - (a + 3)) * t * t + 1
           : t < 2 ? (((t - 5) * t + 8) * t - 4) * a
                   : 0;
}
