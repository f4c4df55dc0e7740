#include "check.h"

#include "kernel/colour.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 1000
};

static lk_colour_kernel space_at(const lk_colour_kernels *k, int n)
{
    return (lk_colour_kernel[]){k->luv, k->lab, k->toned}[n];
}

/* The usual tabulated values: CIELUV, then CIELAB. */
static const struct {
    uint8_t rgb[3];
    float in[2][3];
} known[] = {
    {{0, 0, 0}, {{0, 0, 0}, {0, 0, 0}}},
    {{255, 255, 255}, {{100, 0, 0}, {100, 0, 0}}},
    {{128, 128, 128}, {{53.585F, 0, 0}, {53.585F, 0, 0}}},
    {{255, 0, 0}, {{53.241F, 175.015F, 37.756F}, {53.241F, 80.092F, 67.203F}}},
    {{0, 255, 0}, {{87.735F, -83.078F, 107.399F}, {87.735F, -86.183F, 83.179F}}},
    {{0, 0, 255}, {{32.297F, -9.405F, -130.342F}, {32.297F, 79.188F, -107.860F}}},
    {{255, 0, 255}, {{60.324F, 84.071F, -108.683F}, {60.324F, 98.234F, -60.825F}}},
};

static void check_known(const lk_colour_kernels *k, int space)
{
    for (size_t n = 0; n < sizeof known / sizeof *known; n++) {
        float ours[3];
        space_at(k, space)(known[n].rgb, 1, ours);
        for (int c = 0; c < 3; c++)
            expect(fabsf(ours[c] - known[n].in[space][c]) <= 2e-4F * fabsf(known[n].in[space][c]));
    }
}

static void check_against_plain(const lk_colour_kernels *k, int space, size_t count)
{
    uint8_t rgb[3 * MOST];
    float ours[3 * MOST], plain[3 * MOST];
    random_bytes(rgb, 3 * count);
    space_at(k, space)(rgb, count, ours);
    space_at(lk_colour_for(0), space)(rgb, count, plain);
    expect(memcmp(ours, plain, 3 * count * sizeof *ours) == 0);
}

static void check_toned(const lk_colour_kernels *k)
{
    for (size_t n = 0; n < sizeof known / sizeof *known; n++) {
        const float *lab = known[n].in[1];
        float ours[3], scale = 3.6F / sqrtf(1 + hypotf(lab[1], lab[2]) / 10);
        k->toned(known[n].rgb, 1, ours);
        for (int c = 0; c < 3; c++)
            expect(fabsf(ours[c] - lab[c] * (c ? scale : 1)) < 0.03F);
    }
    check_against_plain(k, 2, MOST);
}

void check_colour(int isa)
{
    check_toned(lk_colour_for(isa));
    for (int space = 0; space < 2; space++) {
        check_known(lk_colour_for(isa), space);
        for (size_t count = 1; count <= MOST; count += 1 + count / 4)
            check_against_plain(lk_colour_for(isa), space, count);
    }
}
