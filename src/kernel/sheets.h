/* Filters over sheets: grey pictures of any shape, in floats.
 *
 * Pixel (i, j) covers the square from (i, j) to (i + 1, j + 1), so its centre is at (i + 1/2,
 * j + 1/2), and resizing a sheet only multiplies coordinates. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_SHEET_RUN = 2 * LK_LANES, /* rows are padded to whole runs, so loops have no remainder */
    LK_WIDEST_SHEET = 1024,
    LK_LONGEST_BLUR = 8, /* taps on each side of the centre */
};

typedef struct {
    int width, height;
    int stride;    /* in floats */
    float *values; /* the padding holds numbers, but no meaningful ones */
} lk_sheet;

/* x' = xx x + xy y + x0, and y' = yx x + yy y + y0. */
typedef struct {
    float xx, xy, x0;
    float yx, yy, y0;
} lk_affine;

typedef struct {
    /* JFIF's luma, from 0 to 255, of interleaved RGB rows that have no padding. */
    void (*luma)(const uint8_t *rgb, const lk_sheet *out);
    /* A separable symmetric filter, the centre's tap first, padded with zeros to
     * LK_LONGEST_BLUR. Edges repeat. Not in place. */
    void (*blur)(const lk_sheet *in, const float *taps, int radius, const lk_sheet *out);
    /* Reads `in`, by linear interpolation, where `map` takes each pixel of `out`. Edges repeat.
     * `in` is at least 2 by 2, and the stride of `out` need only be a multiple of LK_LANES. */
    void (*warp)(const lk_sheet *in, const lk_affine *map, const lk_sheet *out);
    /* `gain` times the size of the Hessian's determinant; 0 on the outermost pixels. */
    void (*hessian)(const lk_sheet *in, float gain, const lk_sheet *out);
    /* Finds the pixels of layers[1] that exceed `floor` and their 26 neighbours in the three
     * layers. Writes the offsets of the first `room`, and returns how many it wrote. */
    size_t (*peaks)(const lk_sheet layers[3], float floor, uint32_t *offsets, size_t room);
} lk_sheets_kernels;

LK_DECLARE_KERNELS(sheets)
