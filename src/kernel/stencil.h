/* Whole-number comparisons of one query with many rows of signed bytes. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

/* `count` runs of `width` bytes, each `stride` bytes after the last. */
typedef struct {
    const int8_t *first;
    size_t count, width, stride;
} lk_byte_rows;

typedef struct {
    /* For each row, its largest dot product with any of `count` stencils that lie end to end. */
    void (*best)(const int16_t *stencils, size_t count, lk_byte_rows rows, int32_t *out);
    /* For each row y, Σ weight (y - centre)². Each weight (y - centre) must fit 16 bits. */
    void (*gaps)(const int16_t *centre, const int16_t *weights, lk_byte_rows rows, int32_t *out);
} lk_stencil_kernels;

LK_DECLARE_KERNELS(stencil)
