/* What a transformer does to one row of values between its matrix products. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

/* The activation x σ(x (a + b x² + c x⁴)), where σ is the logistic function. */
typedef struct {
    float a, b, c;
} lk_swish;

/* A value v is stored as the byte zero + v / scale, which is at most `reach` from `zero`. */
typedef struct {
    int zero, reach;
} lk_levels;

typedef struct {
    const float *gain, *bias;
} lk_affinity;

typedef struct {
    /* To mean 0 and variance 1, and then through `by`. */
    void (*normalise)(const float *in, size_t count, float epsilon, lk_affinity by, float *out);
    void (*activate)(float *values, size_t count, lk_swish curve);
    /* The softmax of `sharpness` times the values, but for a divisor, which is returned. */
    float (*exponentiate)(float *values, size_t count, float sharpness);
    void (*scale)(const float *in, size_t count, float factor, float *out);
    /* to += from, and to *= from. */
    void (*add)(const float *from, size_t count, float *to);
    void (*multiply)(const float *from, size_t count, float *to);

    /* To bfloat16, rounding to even. */
    void (*narrow)(const float *in, size_t count, uint16_t *out);
    /* From bfloat16, and from IEEE 754's 16 bits. */
    void (*widen)(const uint16_t *in, size_t count, float *out);
    void (*widen_half)(const uint16_t *in, size_t count, float *out);
    /* Turns the row in place, in a way that keeps dot products, then rounds it to bytes. Returns
     * the step between levels. */
    float (*quantise)(float *values, size_t count, lk_levels levels, uint8_t *out);
    /* The sums of a matrix product through `by`; whole ones less `excess` and times `step` first.
     */
    void (*finish)(const float *sums, size_t count, lk_affinity by, float *out);
    void (*finish_whole)(const int32_t *sums, const int32_t *excess, float step, size_t count,
                         lk_affinity by, float *out);
} lk_neural_kernels;

LK_DECLARE_KERNELS(neural)
