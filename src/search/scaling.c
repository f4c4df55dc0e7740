#include "search/scaling.h"

#include "vectors/reader.h"

#include <math.h>

/* A coordinate that never varies says nothing, and becomes zero. A query may lie far outside. */
static float ratio(double offset, double unit)
{
    return unit > 0 ? (float)CLAMP(offset / unit, -LK_LARGEST_VALUE, LK_LARGEST_VALUE) : 0;
}

static void zscore(const lk_spread *spreads, size_t width, float *vector)
{
    for (size_t i = 0; i < width; i++)
        vector[i] = ratio(vector[i] - spreads[i].mean, spreads[i].deviation);
}

static void minmax(const lk_spread *spreads, size_t width, float *vector)
{
    for (size_t i = 0; i < width; i++)
        vector[i] = ratio(MAX(0, vector[i] - spreads[i].low), spreads[i].high - spreads[i].low);
}

static void unit([[maybe_unused]] const lk_spread *spreads, size_t width, float *vector)
{
    double square = 0;
    for (size_t i = 0; i < width; i++)
        square += (double)vector[i] * vector[i];
    for (size_t i = 0; i < width; i++)
        vector[i] = ratio(vector[i], sqrt(square));
}

static const lk_scaling scalings[] = {
    {.choice = {"none", "leave the vectors as they are"}},
    {{"zscore", "each coordinate to mean 0 and deviation 1"}, .apply = zscore},
    {{"minmax", "each coordinate to the range from 0 to 1"},
     .adds = LK_NONNEGATIVE,
     .apply = minmax},
    {{"unit", "each vector to length 1"}, .keeps = LK_NONNEGATIVE, .apply = unit},
};

const lk_choice *lk_scaling_at(size_t n)
{
    return n < G_N_ELEMENTS(scalings) ? &scalings[n].choice : nullptr;
}

/* Welford's recurrence, under which a constant has a deviation of exactly zero. */
lk_spread *lk_spreads_of(const float *const *vectors, size_t count, size_t width)
{
    lk_spread *spreads = g_new0(lk_spread, width);
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; i < width; i++) {
            lk_spread *s = &spreads[i];
            double value = vectors[n][i], offset = value - s->mean;
            s->mean += offset / (double)(n + 1);
            s->deviation += offset * (value - s->mean);
            s->low = n ? MIN(s->low, value) : value;
            s->high = n ? MAX(s->high, value) : value;
        }
    for (size_t i = 0; count && i < width; i++)
        spreads[i].deviation = sqrt(spreads[i].deviation / (double)count);
    return spreads;
}
