#include "check.h"

#include "kernel/warp.h"

#include <math.h>

constexpr float penalty = 0.05F;

/* Tries every path from frame i of the query at frame j. */
static double cheapest(const lk_trajectory *query, const lk_trajectory *within, size_t i, size_t j)
{
    if (j >= within->frames)
        return INFINITY;
    double cost = 1, rest = i + 1 < query->frames ? INFINITY : 0;
    for (size_t d = 0; d < query->dimensions; d++)
        cost -= (double)query->values[d][i] * within->values[d][j];
    for (size_t step = 0; i + 1 < query->frames && step < 3; step++)
        rest = fmin(rest, (step == 1 ? 0 : penalty) + cheapest(query, within, i + 1, j + step));
    return cost + rest;
}

static void trace_at_random(int isa, size_t frames, bool slopes, lk_trajectory *out)
{
    static int8_t cepstra[LK_CEPSTRA][LK_WARP_FRAMES];
    static lk_trajectory plain;
    random_bytes(cepstra, sizeof cepstra);
    lk_warp_for(isa)->trace((int8_t *)cepstra, LK_WARP_FRAMES, frames, slopes, out);
    lk_warp_for(0)->trace((int8_t *)cepstra, LK_WARP_FRAMES, frames, slopes, &plain);
    for (size_t f = 0; f < frames; f++) {
        double values[2 * LK_CEPSTRA], square = 0;
        for (size_t d = 0; d < out->dimensions; d++) {
            const int8_t *row = cepstra[d % LK_CEPSTRA];
            values[d] = d < LK_CEPSTRA ? row[f] : row[f + (f + 1 < frames)] - row[f - (f > 0)];
            square += values[d] * values[d];
        }
        for (size_t d = 0; d < out->dimensions; d++)
            expect(out->values[d][f] == plain.values[d][f] &&
                   fabs(out->values[d][f] - values[d] / sqrt(square)) < 1e-5);
    }
}

void check_warp(int isa)
{
    static const size_t lengths[] = {1, 2, 31, 32, 33, 100, LK_WARP_FRAMES};
    static lk_trajectory query, within;
    for (size_t n = 0; n < sizeof lengths / sizeof *lengths; n++) {
        trace_at_random(isa, 5 - n % 5, n % 2, &query);
        trace_at_random(isa, lengths[n], n % 2, &within);
        lk_alignment ours = lk_warp_for(isa)->align(&query, &within, penalty);
        lk_alignment plain = lk_warp_for(0)->align(&query, &within, penalty);
        expect(ours.cost == plain.cost && ours.start == plain.start);
        double total = ours.cost * (double)query.frames;
        expect(fabs(cheapest(&query, &within, 0, ours.start) - total) < 1e-4);
        for (size_t j = 0; j < within.frames; j++)
            expect(cheapest(&query, &within, 0, j) > total - 1e-4);
    }
}
