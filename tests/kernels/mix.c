#include "check.h"

#include "kernel/mix.h"

enum {
    STRIDE = 15 * LK_LANES
};

void check_mix(int isa)
{
    static float table[LK_MOST_MIXED][STRIDE];
    random_floats((float *)table, (size_t)LK_MOST_MIXED * STRIDE, -1, 1);
    for (size_t width = 1; width < STRIDE; width += 1 + width / 8) {
        size_t count = width % 2 ? LK_MOST_MIXED : random_below(LK_MOST_MIXED);
        float weights[LK_MOST_MIXED], ours[STRIDE] = {};
        random_floats(weights, count, 0, 1);
        for (size_t n = 0; n < count; n++)
            weights[n] *= random_below(4) <= width % 4;
        lk_mix_for(isa)->rows(weights, (float *)table, count, STRIDE, width, ours);
        for (size_t x = 0; x < STRIDE; x++) {
            float sum = 0;
            for (size_t n = 0; x < width && n < count; n++)
                sum += weights[n] * table[n][x];
            expect(ours[x] == sum);
        }
    }
}
