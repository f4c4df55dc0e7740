/* Distances from one query to many vectors. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

/* Compares `query` with `count` vectors of `width` floats that lie end to end in `rows`. */
typedef void (*lk_rows_kernel)(const float *query, const float *rows, size_t count, size_t width,
                               float *out);

/* A vector in eight bits a value: value i is close to low + step * levels[i]. */
typedef struct [[gnu::packed, gnu::aligned(4)]] {
    float low, step;
    float error_l1, error_l2, error_linf; /* norms of what rounding lost */
    float norm;                           /* the L2 norm of the true vector */
    uint32_t sum;                         /* of the levels */
    uint64_t square;                      /* and of their squares */
    uint8_t levels[];
} lk_code;

static inline size_t lk_code_size(size_t width)
{
    return sizeof(lk_code) + (width + 3) / 4 * 4;
}

/* Gives, for each of `count` codes that lie end to end, a value that the matching lk_rows_kernel
 * cannot fall below on the true vector. */
typedef void (*lk_bound_kernel)(const float *query, const void *codes, size_t count, size_t width,
                                float *out);

typedef struct {
    lk_rows_kernel l1, l2, linf, cosine, chi2, intersection, hellinger;
    lk_bound_kernel l1_bound, l2_bound, linf_bound, cosine_bound;
    lk_bound_kernel l1_cap, l2_cap, linf_cap, cosine_cap; /* that it cannot rise above */
    /* Fills lk_code_size(width) bytes. */
    void (*encode)(const float *vector, size_t width, lk_code *code);
} lk_distance_kernels;

LK_DECLARE_KERNELS(distance)
