#include "check.h"

#include "kernel/product.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PANELS = 2,
    COUNT = PANELS * LK_PANEL,
    WIDEST = 964
};

static float vectors[COUNT][WIDEST], origin[WIDEST];

static double squared_gap(const float *x, const float *y, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += pow((double)x[i] - y[i], 2);
    return sum;
}

/* From the first tile of the vectors to all of them. */
static void compare(const lk_product_kernels *k, size_t width, float *out)
{
    size_t size = lk_point_size(width);
    char *points = malloc(COUNT * size), *panels = malloc(COUNT * size);
    for (size_t n = 0; n < COUNT; n++) {
        lk_point *point = (lk_point *)(points + n * size);
        lk_panel *panel = (lk_panel *)(panels + n / LK_PANEL * LK_PANEL * size);
        k->encode(vectors[n], origin, width, point);
        panel->scale[n % LK_PANEL] = point->scale;
        panel->square[n % LK_PANEL] = point->square;
        for (size_t i = 0; i < (width + 1) / 2; i++)
            memcpy(panel->pairs[i][n % LK_PANEL], point->pairs[i], sizeof *point->pairs);
    }
    k->squares((lk_point *)points, (lk_panel *)panels, PANELS, width, out);
    free(points);
    free(panels);
}

/* Among them are the origin, the largest products of both signs, and a spike. */
static void make_vectors(size_t width)
{
    random_floats(origin, width, -1, 1);
    for (size_t n = 0; n < COUNT; n++)
        random_floats(vectors[n], width, -(float)n, (float)n + 1);
    for (size_t i = 0; i < width; i++) {
        vectors[0][i] = origin[i];
        vectors[1][i] = origin[i] + 1e6F;
        vectors[2][i] = origin[i] - 1e6F;
    }
    vectors[3][width - 1] = -1e9F;
}

static void check_squares(const lk_product_kernels *k, size_t width)
{
    float ours[LK_TILE][COUNT], plain[LK_TILE][COUNT];
    make_vectors(width);
    compare(k, width, *ours);
    compare(lk_product_for(0), width, *plain);
    for (size_t r = 0; r < LK_TILE; r++)
        for (size_t n = 0; n < COUNT; n++) {
            double x = squared_gap(vectors[r], origin, width);
            double y = squared_gap(vectors[n], origin, width);
            double error = fabs(ours[r][n] - squared_gap(vectors[r], vectors[n], width));
            expect(ours[r][n] == plain[r][n]);
            expect(error <= 2e-3 * sqrt(x * y) + 1e-5 * (x + y));
        }
}

static void check_overflow(const lk_product_kernels *k)
{
    float out[LK_TILE * COUNT];
    make_vectors(20);
    vectors[4][0] = 3e38F;
    origin[1] = -3e38F;
    compare(k, 20, out);
    for (size_t i = 0; i < sizeof out / sizeof *out; i++)
        expect(out[i] >= 0);
}

static void check_least(const lk_product_kernels *k, uint32_t count)
{
    float values[100];
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = random_below(8) ? (float)random_below(20) : INFINITY;
        first = values[i] < values[first] ? i : first;
    }
    expect(k->least(values, count) == first);
}

void check_product(int isa)
{
    static const size_t widths[] = {1, 2, 3, 16, 31, 33, 128, WIDEST};
    const lk_product_kernels *k = lk_product_for(isa);
    for (size_t n = 0; n < sizeof widths / sizeof *widths; n++)
        check_squares(k, widths[n]);
    check_overflow(k);
    for (uint32_t count = 1; count <= 100; count++)
        check_least(k, count);
}
