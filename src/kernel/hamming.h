/* Distances between bit vectors. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* Counts the bits in which `query` differs from each of `count` vectors of `words` words that
     * lie end to end in `rows`. The counts are floats, as other distances are. */
    void (*distances)(const uint64_t *query, const uint64_t *rows, size_t count, size_t words,
                      float *out);
} lk_hamming_kernels;

LK_DECLARE_KERNELS(hamming)
