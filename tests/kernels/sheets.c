#include "check.h"

#include "kernel/sheets.h"

#include <math.h>

enum {
    WIDTH = 45,
    HEIGHT = 21,
    STRIDE = 2 * LK_SHEET_RUN,
    AREA = HEIGHT * STRIDE,
};

static float source[AREA], ours[AREA], plain[AREA];

static lk_sheet sheet_on(float *values)
{
    return (lk_sheet){WIDTH, HEIGHT, STRIDE, values};
}

static double at(int x, int y)
{
    return source[(int)fmin(fmax(y, 0), HEIGHT - 1) * STRIDE + (int)fmin(fmax(x, 0), WIDTH - 1)];
}

static void expect_pixel(int x, int y, double wanted, double error)
{
    expect(ours[y * STRIDE + x] == plain[y * STRIDE + x]);
    expect(fabs(ours[y * STRIDE + x] - wanted) <= error);
}

static void check_luma(const lk_sheets_kernels *k, const lk_sheet *out, const lk_sheet *twin)
{
    uint8_t rgb[WIDTH * HEIGHT][3];
    random_bytes(rgb, sizeof rgb);
    k->luma(rgb[0], out);
    lk_sheets_for(0)->luma(rgb[0], twin);
    for (int n = 0; n < WIDTH * HEIGHT; n++)
        expect_pixel(n % WIDTH, n / WIDTH,
                     0.299 * rgb[n][0] + 0.587 * rgb[n][1] + 0.114 * rgb[n][2], 0.5);
}

static void check_blur(const lk_sheets_kernels *k, int radius, const lk_sheet *in,
                       const lk_sheet *out, const lk_sheet *twin)
{
    float taps[LK_LONGEST_BLUR + 1] = {};
    random_floats(taps, radius + 1, 0, 0.2F);
    k->blur(in, taps, radius, out);
    lk_sheets_for(0)->blur(in, taps, radius, twin);
    for (int n = 0; n < WIDTH * HEIGHT; n++) {
        double sum = 0;
        for (int j = -radius; j <= radius; j++)
            for (int i = -radius; i <= radius; i++)
                sum +=
                    taps[i < 0 ? -i : i] * taps[j < 0 ? -j : j] * at(n % WIDTH + i, n / WIDTH + j);
        expect_pixel(n % WIDTH, n / WIDTH, sum, 1e-4);
    }
}

static void check_sheet_warp(const lk_sheets_kernels *k, const lk_sheet *in, const lk_sheet *out,
                             const lk_sheet *twin)
{
    lk_affine m = {1.2F, -0.4F, 0.3F, 0.3F, 0.9F, -3.1F};
    k->warp(in, &m, out);
    lk_sheets_for(0)->warp(in, &m, twin);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double u = m.xx * (x + 0.5) + m.xy * (y + 0.5) + m.x0 - 0.5;
            double v = m.yx * (x + 0.5) + m.yy * (y + 0.5) + m.y0 - 0.5;
            int i = (int)floor(u), j = (int)floor(v);
            double above = at(i, j) * (i + 1 - u) + at(i + 1, j) * (u - i);
            double below = at(i, j + 1) * (i + 1 - u) + at(i + 1, j + 1) * (u - i);
            expect_pixel(x, y, above * (j + 1 - v) + below * (v - j), 3e-3);
        }
}

static void check_hessian(const lk_sheets_kernels *k, const lk_sheet *in, const lk_sheet *out,
                          const lk_sheet *twin)
{
    k->hessian(in, 3, out);
    lk_sheets_for(0)->hessian(in, 3, twin);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < STRIDE; x++) {
            double xx = at(x - 1, y) - 2 * at(x, y) + at(x + 1, y);
            double yy = at(x, y - 1) - 2 * at(x, y) + at(x, y + 1);
            double xy =
                (at(x + 1, y + 1) - at(x - 1, y + 1) - at(x + 1, y - 1) + at(x - 1, y - 1)) / 4;
            bool inner = x > 0 && y > 0 && x < WIDTH - 1 && y < HEIGHT - 1;
            expect_pixel(x, y, inner ? 3 * fabs(xx * yy - xy * xy) : 0, 1e-4);
        }
}

static void check_peaks(const lk_sheets_kernels *k)
{
    static float values[3][AREA];
    for (int layer = 0; layer < 3; layer++)
        random_floats(values[layer], AREA, 0, 1);
    lk_sheet layers[3] = {sheet_on(values[0]), sheet_on(values[1]), sheet_on(values[2])};
    uint32_t found[AREA];
    size_t count = k->peaks(layers, 0.95F, found, AREA), next = 0;
    for (int at = 2 * STRIDE; at < AREA - 2 * STRIDE; at++) {
        int lower = 0;
        for (int n = 0; n < 27; n++)
            lower += values[n / 9][at + (n / 3 % 3 - 1) * STRIDE + n % 3 - 1] < values[1][at];
        if (lower == 26 && values[1][at] > 0.95F)
            expect(next < count && found[next++] == (uint32_t)at);
    }
    expect(next == count && count > 3 && k->peaks(layers, 0.95F, found, 3) == 3);
}

void check_sheets(int isa)
{
    const lk_sheets_kernels *k = lk_sheets_for(isa);
    lk_sheet in = sheet_on(source), out = sheet_on(ours), twin = sheet_on(plain);
    random_floats(source, AREA, 0, 1);
    check_luma(k, &out, &twin);
    for (int radius = 0; radius <= LK_LONGEST_BLUR; radius++)
        check_blur(k, radius, &in, &out, &twin);
    check_sheet_warp(k, &in, &out, &twin);
    check_hessian(k, &in, &out, &twin);
    check_peaks(k);
}
