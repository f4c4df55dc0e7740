/* The rows in use are listed first, without a branch. Columns are then summed a strip at a time,
 * so that the sums stay in registers. */
#include "kernel/mix.h"

#include "base/inline.h"

#include <string.h>

enum {
    STRIP = 7 * LK_LANES
};

typedef struct {
    const float *row;
    float weight;
} term;

/* The list ends at a NULL row. Given a count instead, GCC pairs up the rows and stops vectorising.
 */
LK_INLINE void mix_strip(const term *t, size_t first, size_t width, float *out)
{
    float sum[STRIP] = {};
    for (; t->row; t++)
        for (size_t x = 0; x < width; x++)
            sum[x] += t->weight * t->row[first + x];
    memcpy(out, sum, width * sizeof *out);
}

static void rows(const float *weights, const float *table, size_t count, size_t stride,
                 size_t width, float *out)
{
    term terms[LK_MOST_MIXED + 1];
    size_t used = 0, x = 0;
    for (size_t n = 0; n < count; n++) {
        terms[used] = (term){table + n * stride, weights[n]};
        used += weights[n] != 0;
    }
    terms[used].row = nullptr;
    for (; x + STRIP <= width; x += STRIP)
        mix_strip(terms, x, STRIP, out + x);
    for (float lanes[LK_LANES]; x < width; x += LK_LANES) {
        mix_strip(terms, x, LK_LANES, lanes);
        memcpy(out + x, lanes, (width - x < LK_LANES ? width - x : LK_LANES) * sizeof *out);
    }
}

LK_DEFINE_KERNELS(mix) = {.rows = rows};
