#include "kernel/sheets.h"

#include "base/inline.h"
#include "kernel/elementary.h"

enum {
    RUN = LK_SHEET_RUN,
    REACH = LK_LONGEST_BLUR,
};

static inline float *row_at(const lk_sheet *sheet, int y)
{
    int inside = y < 0 ? 0 : y < sheet->height ? y : sheet->height - 1;
    return sheet->values + (size_t)inside * sheet->stride;
}

static void luma(const uint8_t *restrict rgb, const lk_sheet *out)
{
    size_t width = out->width;
    for (int y = 0; y < out->height; y++, rgb += 3 * width) {
        float *restrict row = row_at(out, y);
        for (size_t x = 0; x < width; x++) {
            uint16_t sum = 77 * rgb[3 * x] + 150 * rgb[3 * x + 1] + 29 * rgb[3 * x + 2];
            row[x] = (float)sum * (1.0F / 256);
        }
        memset(row + width, 0, (out->stride - width) * sizeof *row);
    }
}

LK_INLINE void mix_unrolled(const float *const *centre, const float *taps, int radius,
                            size_t length, float *restrict out)
{
    for (size_t x = 0; x < length / RUN * RUN; x++) {
        float sum = taps[0] * centre[0][x];
#pragma GCC unroll 16
        for (int k = 1; k <= radius; k++)
            sum += taps[k] * (centre[-k][x] + centre[k][x]);
        out[x] = sum;
    }
}

/* `centre[-k]` and `centre[k]` are the rows that tap k weighs. A row vectorises only when the taps
 * are unrolled, so short filters run as one of a few lengths. */
static void mix(const float *const *centre, const float *taps, int radius, size_t length,
                float *restrict out)
{
    if (radius <= 3)
        mix_unrolled(centre, taps, 3, length, out);
    else if (radius <= 5)
        mix_unrolled(centre, taps, 5, length, out);
    else
        mix_unrolled(centre, taps, REACH, length, out);
}

static void blur(const lk_sheet *in, const float *taps, int radius, const lk_sheet *out)
{
    alignas(64) float padded[LK_LANES + LK_WIDEST_SHEET + REACH] = {};
    float *line = padded + LK_LANES;
    const float *rows[2 * REACH + 1], *shifts[2 * REACH + 1];
    for (int k = -REACH; k <= REACH; k++)
        shifts[REACH + k] = line + k;
    for (int y = 0; y < in->height; y++) {
        for (int k = -REACH; k <= REACH; k++)
            rows[REACH + k] = row_at(in, y + k);
        mix(rows + REACH, taps, radius, in->stride, line);
        float first = line[0], last = line[in->width - 1];
        for (int k = 0; k < LK_LANES; k++)
            padded[k] = first;
        for (int k = 0; k < REACH; k++)
            line[in->width + k] = last;
        mix(shifts + REACH, taps, radius, in->stride, row_at(out, y));
    }
}

/* Only the fetching is scalar, and it takes two neighbours at a time. */
static inline void warp_run(const lk_sheet *in, const lk_affine *map, int left, float x0, float y0,
                            float *restrict out)
{
    float right = (float)in->width - 1.001F, bottom = (float)in->height - 1.001F;
    float across[LK_LANES], down[LK_LANES], upper[LK_LANES][2], lower[LK_LANES][2];
    int32_t offsets[LK_LANES];
    for (int i = 0; i < LK_LANES; i++) {
        float x = lk_smaller(lk_larger(x0 + map->xx * (float)(left + i), 0), right);
        float y = lk_smaller(lk_larger(y0 + map->yx * (float)(left + i), 0), bottom);
        offsets[i] = (int32_t)y * in->stride + (int32_t)x;
        across[i] = x - (float)(int32_t)x;
        down[i] = y - (float)(int32_t)y;
    }
    for (int i = 0; i < LK_LANES; i++) {
        memcpy(upper[i], in->values + offsets[i], sizeof *upper);
        memcpy(lower[i], in->values + offsets[i] + in->stride, sizeof *lower);
    }
    for (int i = 0; i < LK_LANES; i++) {
        float above = upper[i][0] + across[i] * (upper[i][1] - upper[i][0]);
        float below = lower[i][0] + across[i] * (lower[i][1] - lower[i][0]);
        out[i] = above + down[i] * (below - above);
    }
}

static void warp(const lk_sheet *in, const lk_affine *map, const lk_sheet *out)
{
    for (int y = 0; y < out->height; y++) {
        float x0 = map->xx / 2 + map->xy * ((float)y + 0.5F) + map->x0 - 0.5F;
        float y0 = map->yx / 2 + map->yy * ((float)y + 0.5F) + map->y0 - 0.5F;
        for (int x = 0; x < out->stride; x += LK_LANES)
            warp_run(in, map, x, x0, y0, row_at(out, y) + x);
    }
}

/* The inner rows are taken as one long row, whose seams are cleared afterwards. */
static void hessian(const lk_sheet *in, float gain, const lk_sheet *out)
{
    ptrdiff_t down = in->stride, end = down * (in->height - 1) - 1;
    const float *restrict v = in->values;
    float *restrict response = out->values;
    for (ptrdiff_t i = down + 1; i < end; i++) {
        float xx = v[i - 1] + v[i + 1] - 2 * v[i], yy = v[i - down] + v[i + down] - 2 * v[i];
        float xy = (v[i - down - 1] - v[i - down + 1] + v[i + down + 1] - v[i + down - 1]) / 4;
        response[i] = gain * fabsf(xx * yy - xy * xy);
    }
    memset(response, 0, (down + 1) * sizeof *response);
    for (ptrdiff_t i = down + in->width - 1; i <= end; i += down)
        memset(response + i, 0, (down - in->width + 2) * sizeof *response);
    memset(response + end + 1, 0, down * sizeof *response);
}

static inline float highest_around(const float *v, ptrdiff_t down)
{
    float above = lk_larger(lk_larger(v[-down - 1], v[-down]), v[-down + 1]);
    float below = lk_larger(lk_larger(v[down - 1], v[down]), v[down + 1]);
    return lk_larger(lk_larger(above, below), lk_larger(v[-1], v[1]));
}

static size_t peaks(const lk_sheet layers[3], float floor, uint32_t *offsets, size_t room)
{
    ptrdiff_t down = layers[1].stride;
    size_t count = 0;
    for (ptrdiff_t start = 2 * down; start < down * (layers[1].height - 2); start += RUN) {
        const float *finer = layers[0].values + start, *coarser = layers[2].values + start;
        const float *here = layers[1].values + start;
        uint32_t found = 0;
        for (int i = 0; i < RUN; i++) {
            float rival = lk_larger(lk_larger(finer[i], coarser[i]), floor);
            found |= (uint32_t)(here[i] > lk_larger(rival, highest_around(here + i, down))) << i;
        }
        for (; found && count < room; found &= found - 1) {
            int i = __builtin_ctz(found);
            offsets[count] = (uint32_t)(start + i);
            count += here[i] >
                     lk_larger(highest_around(finer + i, down), highest_around(coarser + i, down));
        }
    }
    return count;
}

LK_DEFINE_KERNELS(sheets) = {
    .luma = luma,
    .blur = blur,
    .warp = warp,
    .hessian = hessian,
    .peaks = peaks,
};
