/* Lowe's SIFT descriptor of a patch, and the search for the nearest among many. */
#pragma once

#include "kernel/patch.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_SIFT_SIZE = 128,
    LK_SIFT_LENGTH = 250,   /* of a descriptor as a vector, unless its patch is flat */
    LK_SIFT_ROWS = 1 << 16, /* the most that one search can look among */
};

typedef struct {
    alignas(4) uint8_t levels[LK_SIFT_SIZE]; /* none above 127 */
} lk_sift_vector;

/* The rows whose dot products with a query are the greatest, each as product * LK_SIFT_ROWS + row.
 * A row that is not there has a product of 0. */
typedef struct {
    uint32_t best, second;
} lk_sift_nearest;

typedef struct {
    void (*describe)(const float *patch, lk_sift_vector *out);
    /* Fills one `out` for each query. */
    void (*nearest)(const lk_sift_vector *queries, size_t count, const lk_sift_vector *rows,
                    size_t row_count, lk_sift_nearest *out);
} lk_sift_kernels;

LK_DECLARE_KERNELS(sift)

static inline uint32_t lk_sift_row(uint32_t found)
{
    return found % LK_SIFT_ROWS;
}

/* The squared distance to the nearest over that to the second nearest, from 0 to 1. */
static inline float lk_sift_doubt(lk_sift_nearest nearest)
{
    const int32_t square = LK_SIFT_LENGTH * LK_SIFT_LENGTH, rounding = square / 100;
    int32_t best = square - (int32_t)(nearest.best / LK_SIFT_ROWS);
    int32_t second = square - (int32_t)(nearest.second / LK_SIFT_ROWS);
    return (float)(best > 0 ? best : 0) / (float)(second > rounding ? second : rounding);
}
