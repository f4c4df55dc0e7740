/* Frame i of the query costs c(i, j) = 1 - q(i)·r(j) at frame j of the recording. From one frame of
 * the query to the next the recording moves on by one frame or, for a penalty p, by none or two
 * (Itakura's steps). The cheapest way to finish from (i, j) is
 *
 *     D(i, j) = c(i, j) + min(D(i + 1, j + 1), p + D(i + 1, j), p + D(i + 1, j + 2))
 *
 * Any j may start or end. A row depends on the next alone, so all its cells are found side by side,
 * and every path has one cell for each frame of the query, so costs compare without more ado. */
#include "kernel/warp.h"

#include "kernel/elementary.h"

enum {
    STRIP = 2 * LK_LANES
};

static size_t whole_strips(size_t frames)
{
    return (frames + STRIP - 1) / STRIP * STRIP;
}

static void slope_of(const float *restrict row, size_t frames, float *restrict out)
{
    for (size_t f = 1; f + 1 < frames; f++)
        out[f] = row[f + 1] - row[f - 1];
    out[0] = row[frames > 1] - row[0];
    out[frames - 1] = row[frames - 1] - row[frames > 1 ? frames - 2 : 0];
}

static void trace(const int8_t *restrict cepstra, size_t stride, size_t frames, bool slopes,
                  lk_trajectory *restrict out)
{
    size_t padded = whole_strips(frames), dimensions = slopes ? 2 * LK_CEPSTRA : LK_CEPSTRA;
    for (size_t d = 0; d < dimensions; d++) {
        float *row = out->values[d];
        memset(row + padded - STRIP, 0, STRIP * sizeof *row);
        if (d >= LK_CEPSTRA)
            slope_of(out->values[d - LK_CEPSTRA], frames, row);
        else
            for (size_t f = 0; f < frames; f++)
                row[f] = cepstra[d * stride + f];
    }
    for (size_t at = 0; at < padded; at += STRIP) {
        float scale[STRIP] = {};
        for (size_t d = 0; d < dimensions; d++)
            for (size_t f = 0; f < STRIP; f++)
                scale[f] += out->values[d][at + f] * out->values[d][at + f];
        for (size_t f = 0; f < STRIP; f++)
            scale[f] = 1 / sqrtf(lk_larger(scale[f], 1));
        for (size_t d = 0; d < dimensions; d++)
            for (size_t f = 0; f < STRIP; f++)
                out->values[d][at + f] *= scale[f];
    }
    out->dimensions = dimensions;
    out->frames = frames;
}

static void fill_row(const lk_trajectory *query, size_t i, const lk_trajectory *within,
                     float penalty, const float *restrict next, float *restrict row)
{
    for (size_t at = 0; at < within->frames; at += STRIP) {
        float dot[STRIP] = {};
        for (size_t d = 0; d < query->dimensions; d++)
#pragma GCC unroll 1
            for (size_t f = 0; f < STRIP; f++)
                dot[f] += query->values[d][i] * within->values[d][at + f];
        for (size_t f = 0, j = at; f < STRIP; f++, j++)
            row[j] = lk_larger(1 - dot[f], 0) +
                     lk_smaller(next[j + 1], penalty + lk_smaller(next[j], next[j + 2]));
    }
    row[within->frames] = row[within->frames + 1] = INFINITY;
}

static lk_alignment align(const lk_trajectory *query, const lk_trajectory *within, float penalty)
{
    alignas(64) float rows[2][LK_WARP_FRAMES + LK_LANES] = {};
    for (size_t i = query->frames; i-- > 0;)
        fill_row(query, i, within, penalty, rows[~i & 1], rows[i & 1]);
    size_t best = 0;
    for (size_t j = 1; j < within->frames; j++)
        best = rows[0][j] < rows[0][best] ? j : best;
    return (lk_alignment){rows[0][best] / (float)query->frames, best};
}

LK_DEFINE_KERNELS(warp) = {.trace = trace, .align = align};
