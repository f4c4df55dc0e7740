/* ‖x - y‖² = ‖x‖² + ‖y‖² - 2 x·y, with the product taken in integers. That makes it the same in any
 * order, so each instruction set can block it to suit its registers, and one instruction does two
 * multiplications a lane. Every point is scaled to a length near 2¹⁵, so by Cauchy and Schwarz no
 * sum leaves 32 bits.
 *
 * A block keeps ROWS x 2 registers of sums. Each step loads one pair of coordinates of two
 * registers of a panel's points, and meets them with that pair of each row in turn. */
#include "kernel/product.h"

#include "kernel/lanes.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    ROWS = LANES == 16 ? LK_TILE : LK_TILE / 2,
    LENGTH = 32000,
};

static float squared_gap(const float *x, const float *y, size_t width)
{
    float sums[LK_LANES] = {}, total = 0;
    size_t i = 0;
    for (; i + LK_LANES <= width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++)
            sums[l] += (x[i + l] - y[i + l]) * (x[i + l] - y[i + l]);
    for (; i < width; i++)
        total += (x[i] - y[i]) * (x[i] - y[i]);
    for (size_t l = 0; l < LK_LANES; l++)
        total += sums[l];
    return total;
}

static void encode(const float *vector, const float *origin, size_t width, lk_point *point)
{
    memset(point, 0, lk_point_size(width));
    point->square = squared_gap(vector, origin, width);
    if (!(point->square >= FLT_MIN / FLT_EPSILON && point->square <= FLT_MAX))
        return; /* too short or too long for floats to give it a direction */
    point->scale = sqrtf(point->square) / LENGTH;
    float per_level = 1 / point->scale;
    int16_t *levels = (int16_t *)point->pairs;
    for (size_t i = 0; i < width; i++) {
        float level = (vector[i] - origin[i]) * per_level;
        levels[i] = (int16_t)(level + copysignf(0.5F, level));
    }
}

static inline const lk_point *point_at(const lk_point *points, size_t n, size_t width)
{
    return (const void *)((const char *)points + n * lk_point_size(width));
}

static inline void multiply(const lk_point *rows, const lk_panel *panel, size_t lane, size_t width,
                            int32_t (*products)[LK_PANEL])
{
    lanes sums[ROWS][2] = {};
    for (size_t i = 0; i < (width + 1) / 2; i++) {
        const lanes *columns = (const lanes *)panel->pairs[i][lane];
#pragma GCC unroll 8
        for (size_t r = 0; r < ROWS; r++) {
            lanes pair = (lanes){} + *(const word *)point_at(rows, r, width)->pairs[i];
            sums[r][0] = add_half_products(sums[r][0], pair, columns[0]);
            sums[r][1] = add_half_products(sums[r][1], pair, columns[1]);
        }
    }
#pragma GCC unroll 8
    for (size_t r = 0; r < ROWS; r++) {
        *(lanes *)&products[r][lane] = sums[r][0];
        *(lanes *)&products[r][lane + LANES] = sums[r][1];
    }
}

static inline void finish(const lk_point *point, const lk_panel *panel, const int32_t *products,
                          float *restrict out)
{
    for (size_t l = 0; l < LK_PANEL; l++) {
        float product = point->scale * panel->scale[l] * (float)products[l];
        float square = point->square + panel->square[l] - 2 * product;
        out[l] = square > 0 ? square : 0;
    }
}

static void squares(const lk_point *tile, const lk_panel *panels, size_t count, size_t width,
                    float *out)
{
    for (size_t p = 0; p < count; p++) {
        const lk_panel *panel = (const void *)point_at((const void *)panels, p * LK_PANEL, width);
        int32_t products[LK_TILE][LK_PANEL];
        for (size_t r = 0; r < LK_TILE; r += ROWS)
            for (size_t lane = 0; lane < LK_PANEL; lane += (size_t)2 * LANES)
                multiply(point_at(tile, r, width), panel, lane, width, products + r);
        for (size_t r = 0; r < LK_TILE; r++)
            finish(point_at(tile, r, width), panel, products[r], out + (r * count + p) * LK_PANEL);
    }
}

/* Floats that are not negative are ordered as their bits, and integer minima vectorise. */
static uint32_t least(const float *values, uint32_t count)
{
    const word *bits = (const word *)values;
    int32_t low = INT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        low = bits[i] < low ? bits[i] : low;
    uint32_t first = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i | -(uint32_t)(bits[i] != low);
        first = place < first ? place : first;
    }
    return first;
}

LK_DEFINE_KERNELS(product) = {.encode = encode, .squares = squares, .least = least};
