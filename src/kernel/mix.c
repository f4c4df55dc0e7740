/* The rows in use are listed first, without a branch. Columns are then summed a strip at a time,
 * so that the sums stay in registers. */
#include "kernel/mix.h"

#include <string.h>

enum {
    STRIP = 7 * LK_LANES
};

typedef struct {
    size_t count;
    const float *row[LK_MOST_MIXED];
    float weight[LK_MOST_MIXED];
} recipe;

static inline __attribute__((always_inline)) void mix_strip(const recipe *r, size_t first,
                                                            size_t width, float *out)
{
    float sum[STRIP] = {0};
    for (size_t n = 0; n < r->count; n++) {
        const float *row = r->row[n] + first, weight = r->weight[n];
        for (size_t x = 0; x < width; x++)
            sum[x] += weight * row[x];
    }
    memcpy(out, sum, width * sizeof *out);
}

static void rows(const float *weights, const float *table, size_t count, size_t stride,
                 size_t width, float *out)
{
    recipe r;
    size_t used = 0, x = 0;
    for (size_t n = 0; n < count; n++) {
        r.row[used] = table + n * stride;
        r.weight[used] = weights[n];
        used += weights[n] != 0;
    }
    r.count = used;
    for (; x + STRIP <= width; x += STRIP)
        mix_strip(&r, x, STRIP, out + x);
    for (float lanes[LK_LANES]; x < width; x += LK_LANES) {
        mix_strip(&r, x, LK_LANES, lanes);
        memcpy(out + x, lanes, (width - x < LK_LANES ? width - x : LK_LANES) * sizeof *out);
    }
}

LK_DEFINE_KERNELS(mix) = {.rows = rows};
