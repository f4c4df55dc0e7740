/* Squared Euclidean distances from many vectors to many, at the speed of a matrix product. They
 * come from 16-bit copies, and are good to about a thousandth of the product of the two lengths. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_TILE = 8,   /* points that are compared at once */
    LK_PANEL = 32, /* the points they are compared with at once */
};

/* A vector, less some origin. Value i is close to scale * pairs[i / 2][i % 2]. */
typedef struct {
    float scale, square; /* `square` is its squared length */
    int16_t pairs[][2];
} lk_point;

/* Points side by side, one a lane. */
typedef struct {
    float scale[LK_PANEL], square[LK_PANEL];
    int16_t pairs[][LK_PANEL][2];
} lk_panel;

/* A panel takes LK_PANEL times as much. */
static inline size_t lk_point_size(size_t width)
{
    return sizeof(lk_point) + (width + 1) / 2 * sizeof(int16_t[2]);
}

typedef struct {
    void (*encode)(const float *vector, const float *origin, size_t width, lk_point *point);
    /* From LK_TILE points to `count` panels, each lying end to end. Every point fills a row of
     * `count` * LK_PANEL values, none of them negative or NaN. */
    void (*squares)(const lk_point *tile, const lk_panel *panels, size_t count, size_t width,
                    float *out);
    /* Where the first least of such values is. */
    uint32_t (*least)(const float *squares, uint32_t count);
} lk_product_kernels;

LK_DECLARE_KERNELS(product)
