/* A slab is LK_SLAB vectors on one grid of 256 levels a coordinate, laid out to be swept: the upper
 * four bits of every level come first, and the lower four apart from them. kernel/sweep.h reads it.
 */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_SLAB = 1024,
    LK_SLAB_WIDEST = 8192, /* no sum of products of levels leaves 32 bits */
};

/* A row as its upper bits alone have it, and as all eight do. */
enum {
    LK_COARSE,
    LK_FINE,
};

typedef struct {
    size_t width; /* a multiple of LK_LANES */
    bool l1;      /* the norm; else L2 */
} lk_slab_form;

/* Level n of coordinate i stands for centre[i] + step * (n - 128). */
typedef struct {
    float terms[2][LK_SLAB];     /* each row's own part of its distances */
    uint16_t errors[2][LK_SLAB]; /* how far it may be from its levels: the upper half of a float */
    float step, padding[15];
    float centre[]; /* and then the two planes of bits */
} lk_slab;

static inline size_t lk_slab_size(size_t width)
{
    return sizeof(lk_slab) + width * (sizeof(float) + LK_SLAB);
}

/* Rows stand side by side in panels of LK_LANES. A row has a word for each eight coordinates, and
 * its words are LK_LANES apart. Byte b has coordinate b in its lower bits, and 4 + b in its upper.
 */
static inline uint32_t *lk_slab_words(const lk_slab *slab, size_t width, int plane, size_t row)
{
    size_t lane = row % LK_LANES;
    return (uint32_t *)(slab->centre + width) + (plane * LK_SLAB + row - lane) * (width / 8) + lane;
}

/* A query on a slab's grid. Its distance to a row's levels, squared under L2, is
 * term + the row's term - factor * (bias + the sum over their levels). */
typedef struct {
    float term, factor, error;
    int32_t bias;
    uint8_t levels[]; /* under L2, from -64 to 64 */
} lk_probe;

typedef struct {
    /* From up to LK_SLAB rows that lie end to end, into a zeroed slab. A row that holds a NaN gets
     * an infinite error. `scratch` has room for two rows. */
    void (*encode)(const float *rows, size_t count, lk_slab_form form, float *scratch,
                   lk_slab *slab);
    void (*aim)(const float *query, const lk_slab *slab, lk_slab_form form, lk_probe *probe);
} lk_grid_kernels;

LK_DECLARE_KERNELS(grid)
