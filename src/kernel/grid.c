/* A row y and a query x are rounded to points y' and x' whose distance takes only integer sums. By
 * the triangle inequality d(x, y) is within d(x, x') + d(y, y') of d(x', y'), however poor the
 * grid. Measured from the centre, with y' = s a:
 *
 *   L2   x' = g b, on a scale g of its own   d² = s² Σ a² + g² Σ b² - 2 s g Σ a b
 *   L1   x' = s b + e, e beyond the grid     d  = s Σ a + s Σ b + Σ |e| - 2 s Σ min(a, b)
 *
 * Floats round too. The worst of it is the cancelling in d², at most 9 · 2⁻²⁴ (‖x'‖² + ‖y'‖²),
 * which moves d by under a thousandth of ‖x'‖ + ‖y'‖. Each error therefore carries that share of
 * its point's length, which also covers the rounding in the true distance, and a little for
 * underflow. */
#include "kernel/grid.h"

#include "base/inline.h"
#include "kernel/lanes.h"

#include <float.h>
#include <math.h>
#include <string.h>

constexpr float rounding = 1e-3F;
constexpr float underflow = 1e-18F;

/* These give `b` if either is NaN. */

LK_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

LK_INLINE float smaller(float a, float b)
{
    return a < b ? a : b;
}

LK_INLINE float median(float a, float b, float c)
{
    return larger(smaller(a, b), smaller(larger(a, b), c));
}

LK_INLINE float farthest(const float *x, const float *from, size_t width)
{
    float most[LK_LANES] = {};
    for (size_t i = 0; i < width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++) {
            most[l] = larger(fabsf(x[i + l] - from[i + l]), most[l]);
        }
    int32_t bits = 0; /* which order as these floats do, and vectorise */
    for (size_t l = 0; l < LK_LANES; l++)
        bits = ((word *)most)[l] > bits ? ((word *)most)[l] : bits;
    memcpy(most, &bits, sizeof bits);
    return *most;
}

/* Tukey's ninther: a point amid the rows, wherever a few of them may be. */
static void find_middle(const float *rows, size_t count, size_t width, float *middle)
{
    size_t gap = count / 9 * width;
    for (size_t i = 0; i < width; i++) {
        float thirds[3];
        for (size_t t = 0, at = i; t < 3; t++, at += 3 * gap)
            thirds[t] = median(rows[at], rows[at + gap], rows[at + 2 * gap]);
        middle[i] = median(thirds[0], thirds[1], thirds[2]);
    }
}

/* Twice the least of `values` that all but a sixteenth stay within. */
static float fence_of(const float *values, size_t count)
{
    float fence = FLT_MAX;
    for (size_t n = 0; n < count; n++) {
        if (values[n] >= fence)
            continue;
        uint32_t beyond = 0;
        for (size_t other = 0; other < count; other++)
            beyond += values[other] > values[n];
        fence = beyond <= count / 16 ? values[n] : fence;
    }
    return 2 * fence;
}

/* The grid spans all rows but the wild ones, which would coarsen it for the rest. */
static void lay_grid(const float *rows, size_t count, size_t width, float *restrict low,
                     float *restrict high, lk_slab *slab)
{
    float strays[LK_SLAB];
    find_middle(rows, count, width, slab->centre);
    for (size_t r = 0; r < count; r++)
        strays[r] = farthest(rows + r * width, slab->centre, width);
    float fence = fence_of(strays, count), span = 0;
    for (size_t i = 0; i < width; i++)
        low[i] = FLT_MAX, high[i] = -FLT_MAX;
    for (size_t r = 0; r < count; r++, rows += width)
        for (size_t i = 0, end = strays[r] <= fence ? width : 0; i < end; i++) {
            low[i] = smaller(rows[i], low[i]);
            high[i] = larger(rows[i], high[i]);
        }
    for (size_t i = 0; i < width; i++) {
        slab->centre[i] = (low[i] + high[i]) / 2;
        span = larger(high[i] - low[i], span);
    }
    slab->step = larger(span / 254, FLT_MIN);
}

/* From -128 to 127. */
LK_INLINE int32_t nearest_level(float steps)
{
    return (int32_t)smaller(larger(steps + 128.5F, 0), 255) - 128;
}

LK_INLINE float part_of_norm(float x, bool l1)
{
    return l1 ? fabsf(x) : x * x;
}

LK_INLINE float error_of(const float *lost, const float *length, bool l1)
{
    float error = sum_of_lanes(lost), whole = sum_of_lanes(length);
    if (!l1)
        error = sqrtf(error), whole = sqrtf(whole);
    return smaller(error + rounding * (whole + error) + underflow, INFINITY);
}

static uint16_t upper_half(float error)
{
    uint32_t bits;
    memcpy(&bits, &error, sizeof bits);
    return (uint16_t)((bits + UINT16_MAX) >> 16);
}

LK_INLINE void describe(const float *row, const word *levels, size_t width, bool l1, int plane,
                        size_t r, lk_slab *slab)
{
    float lost[LK_LANES] = {}, length[LK_LANES] = {}, step = slab->step;
    int32_t sums[LK_LANES] = {}, sum = 0;
    for (size_t i = 0; i < width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++) {
            int32_t level = plane == LK_FINE ? levels[i + l] : (levels[i + l] & ~15) | 8;
            float y = row[i + l] - slab->centre[i + l];
            lost[l] += part_of_norm(y - step * (float)level, l1);
            length[l] += part_of_norm(y, l1);
            sums[l] += l1 ? level : level * level;
        }
    for (size_t l = 0; l < LK_LANES; l++)
        sum += sums[l];
    slab->terms[plane][r] = (float)sum * step * (l1 ? 1 : step);
    slab->errors[plane][r] = upper_half(error_of(lost, length, l1));
}

static void pack(const word *levels, uint8_t *restrict bytes, size_t width, size_t r, lk_slab *slab)
{
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(levels[i] + 128);
    uint32_t *upper = lk_slab_words(slab, width, LK_COARSE, r), fours[2];
    uint32_t *lower = lk_slab_words(slab, width, LK_FINE, r);
    for (size_t w = 0; w < width / 8; w++) {
        memcpy(fours, bytes + 8 * w, sizeof fours);
        upper[w * LK_LANES] = (fours[0] >> 4 & 0x0F0F0F0F) | (fours[1] & 0xF0F0F0F0);
        lower[w * LK_LANES] = (fours[0] & 0x0F0F0F0F) | (fours[1] << 4 & 0xF0F0F0F0);
    }
}

LK_INLINE void encode_rows(const float *rows, size_t count, size_t width, bool l1, float *scratch,
                           lk_slab *slab)
{
    word *levels = (word *)scratch;
    float per_step = 1 / slab->step;
    for (size_t r = 0; r < count; r++, rows += width) {
        for (size_t i = 0; i < width; i++)
            levels[i] = nearest_level((rows[i] - slab->centre[i]) * per_step);
        describe(rows, levels, width, l1, LK_COARSE, r, slab);
        describe(rows, levels, width, l1, LK_FINE, r, slab);
        pack(levels, (uint8_t *)(scratch + width), width, r, slab);
    }
}

static void encode(const float *rows, size_t count, lk_slab_form form, float *scratch,
                   lk_slab *slab)
{
    lay_grid(rows, count, form.width, scratch, scratch + form.width, slab);
    if (form.l1)
        encode_rows(rows, count, form.width, true, scratch, slab);
    else
        encode_rows(rows, count, form.width, false, scratch, slab);
}

LK_INLINE void aim_in(const float *query, const lk_slab *slab, size_t width, bool l1,
                      lk_probe *probe)
{
    const float *centre = slab->centre;
    float step = l1 ? slab->step : larger(farthest(query, centre, width) / 64, FLT_MIN);
    float lost[LK_LANES] = {}, length[LK_LANES] = {}, beyond[LK_LANES] = {}, per_step = 1 / step;
    int32_t levels[LK_SLAB_WIDEST], sum = 0, squares = 0;
    for (size_t i = 0; i < width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++) {
            float x = query[i + l] - centre[i + l];
            float within = l1 ? smaller(larger(x, -128 * step), 127 * step) : x;
            levels[i + l] = nearest_level(within * per_step);
            lost[l] += part_of_norm(within - step * (float)levels[i + l], l1);
            length[l] += part_of_norm(x, l1);
            beyond[l] += fabsf(x - within);
        }
    for (size_t i = 0; i < width; i++) {
        probe->levels[i] = (uint8_t)(levels[i] + (l1 ? 128 : 0));
        sum += levels[i];
        squares += levels[i] * levels[i];
    }
    probe->term = l1 ? (float)sum * step + sum_of_lanes(beyond) : (float)squares * step * step;
    probe->factor = 2 * slab->step * (l1 ? 1 : step);
    probe->bias = -128 * (l1 ? (int32_t)width : sum);
    probe->error = error_of(lost, length, l1);
}

static void aim(const float *query, const lk_slab *slab, lk_slab_form form, lk_probe *probe)
{
    if (form.l1)
        aim_in(query, slab, form.width, true, probe);
    else
        aim_in(query, slab, form.width, false, probe);
}

LK_DEFINE_KERNELS(grid) = {.encode = encode, .aim = aim};
