#include "check.h"

#include "kernel/patch.h"

#include <math.h>

static void check_patch_spectrum(const lk_patch_kernels *k)
{
    float patch[LK_PATCH_AREA], ours[LK_PATCH_AREA], plain[LK_PATCH_AREA];
    random_floats(patch, LK_PATCH_AREA, 0, 1);
    k->spectrum(patch, ours);
    lk_patch_for(0)->spectrum(patch, plain);
    for (int term = 0; term < LK_PATCH_AREA; term++) {
        int u = term % LK_PATCH, v = term / LK_PATCH;
        double sum = 0;
        for (int y = 0; y < LK_PATCH; y++)
            for (int x = 0; x < LK_PATCH; x++)
                sum += patch[y * LK_PATCH + x] * cos(M_PI * (x + 0.5) * u / LK_PATCH) *
                       cos(M_PI * (y + 0.5) * v / LK_PATCH);
        expect(ours[term] == plain[term] && fabs(ours[term] - sum) < 1e-3);
    }
}

/* A noisy slope. */
static void check_direction(const lk_patch_kernels *k, double angle)
{
    float patch[LK_PATCH_AREA], ours[2], plain[2];
    random_floats(patch, LK_PATCH_AREA, 0, 0.5F);
    for (int y = 0; y < LK_PATCH; y++)
        for (int x = 0; x < LK_PATCH; x++)
            patch[y * LK_PATCH + x] += (float)(x * cos(angle) + y * sin(angle));
    k->direction(patch, ours);
    lk_patch_for(0)->direction(patch, plain);
    expect(ours[0] == plain[0] && ours[1] == plain[1]);
    expect(hypot(ours[0] - cos(angle), ours[1] - sin(angle)) < 0.03);
}

/* Planes have one slope, which leaves nothing for the slopes to vary with; a bowl has many. */
static void check_covary(const lk_patch_kernels *k)
{
    enum {
        STRIDE = LK_PATCH + 2
    };
    float a[STRIDE][STRIDE], b[STRIDE][STRIDE];
    for (int y = 0; y < STRIDE; y++)
        for (int x = 0; x < STRIDE; x++) {
            a[y][x] = (float)(x * x) / 2;
            b[y][x] = (float)(3 * x + 4 * y);
        }
    lk_covariances ours, plain;
    k->covary(&a[1][1], &b[1][1], STRIDE, &ours);
    float spread = (LK_PATCH * LK_PATCH - 1) / 12.0F, middle = (LK_PATCH + 1) / 2.0F;
    expect(ours.xx == spread && ours.xb == 3 * spread && ours.bb == 25 * spread);
    expect(ours.xa == middle * spread && ours.ab == 3 * ours.xa && ours.mean_b == 7 * middle);
    expect(ours.yy == 0 && ours.xy == 0 && ours.ya == 0 && ours.yb == 0);

    random_floats((float *)a, sizeof a / sizeof(float), 0, 255);
    k->covary(&a[1][1], &b[1][1], STRIDE, &ours);
    lk_patch_for(0)->covary(&a[1][1], &b[1][1], STRIDE, &plain);
    expect(ours.aa == plain.aa && ours.ab == plain.ab && ours.xy == plain.xy &&
           ours.yb == plain.yb);
}

void check_patch(int isa)
{
    const lk_patch_kernels *k = lk_patch_for(isa);
    check_patch_spectrum(k);
    check_covary(k);
    for (int n = 0; n < 21; n++)
        check_direction(k, 0.3 * n);
    float unit[2];
    k->direction((float[LK_PATCH_AREA]){}, unit);
    expect(unit[0] == 1 && unit[1] == 0);
}
