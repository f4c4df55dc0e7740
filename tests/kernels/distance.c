#include "check.h"

#include "kernel/distance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    METRICS = 7,
    BOUNDED = 4,
    WIDEST = 1100
};

static lk_rows_kernel metric_at(const lk_distance_kernels *k, int n)
{
    return (lk_rows_kernel[]){k->l1,   k->l2,           k->linf,     k->cosine,
                              k->chi2, k->intersection, k->hellinger}[n];
}

static lk_bound_kernel bound_at(const lk_distance_kernels *k, int n)
{
    return (lk_bound_kernel[]){k->l1_bound, k->l2_bound, k->linf_bound, k->cosine_bound}[n];
}

static lk_bound_kernel cap_at(const lk_distance_kernels *k, int n)
{
    return (lk_bound_kernel[]){k->l1_cap, k->l2_cap, k->linf_cap, k->cosine_cap}[n];
}

/* The textbook formulas, in double precision. */
static double reference(int n, const float *xs, const float *ys, size_t width)
{
    double l1 = 0, l2 = 0, top = 0, xy = 0, xx = 0, yy = 0, chi = 0, low = 0, high = 0, root = 0;
    for (size_t i = 0; i < width; i++) {
        double x = xs[i], y = ys[i];
        l1 += fabs(x - y);
        l2 += pow(x - y, 2);
        top = fmax(top, fabs(x - y));
        xy += x * y;
        xx += x * x;
        yy += y * y;
        chi += pow(x - y, 2) / (x + y);
        low += fmin(x, y);
        high += fmax(x, y);
        root += pow(sqrt(x) - sqrt(y), 2);
    }
    return (double[]){l1,      sqrt(l2),       top,           1 - xy / sqrt(xx * yy),
                      chi / 2, 1 - low / high, sqrt(root / 2)}[n];
}

static void check_metrics(const lk_distance_kernels *k, size_t width)
{
    float query[WIDEST], rows[2 * WIDEST], ours[2], plain[2];
    random_floats(query, width, 0.01F, 1);
    random_floats(rows, 2 * width, 0.01F, 1);
    for (int n = 0; n < METRICS; n++) {
        metric_at(k, n)(query, rows, 2, width, ours);
        metric_at(lk_distance_for(0), n)(query, rows, 2, width, plain);
        expect(ours[0] == plain[0] && ours[1] == plain[1]);
        expect(fabs(ours[1] - reference(n, query, rows + width, width)) < 1e-5 * (1 + ours[1]));
        metric_at(k, n)(query, query, 1, width, ours);
        expect(ours[0] == 0);
    }
}

static void check_small_angle(const lk_distance_kernels *k, size_t width)
{
    float query[WIDEST], row[WIDEST], ours, plain;
    random_floats(query, width, 1, 1.01F);
    random_floats(row, width, 3, 3.03F);
    k->cosine(query, row, 1, width, &ours);
    lk_distance_for(0)->cosine(query, row, 1, width, &plain);
    expect(ours == plain);
    expect(fabs(ours - reference(3, query, row, width)) < 1e-9);
}

/* Plain, constant, zero, with an outlier, far from the origin, or tiny. */
static void awkward_vector(float *out, size_t width)
{
    static const float ranges[][2] = {{-1, 1},          {3, 3},      {0, 0},
                                      {1e6F, 1e6F + 1}, {0, 1e-12F}, {0, 1e-24F}};
    const float *range = ranges[random_below(6)];
    random_floats(out, width, range[0], range[1]);
    if (random_below(4) == 0)
        out[random_below((uint32_t)width)] = 1e4F;
}

static float spread(const float *values, size_t width)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < width; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    return high - low;
}

static void check_bounds(const lk_distance_kernels *k, size_t width)
{
    float query[WIDEST], row[WIDEST], bound, cap, distance;
    lk_code *code = malloc(lk_code_size(width)), *plain = malloc(lk_code_size(width));
    awkward_vector(query, width);
    awkward_vector(row, width);
    k->encode(row, width, code);
    lk_distance_for(0)->encode(row, width, plain);
    expect(memcmp(code, plain, lk_code_size(width)) == 0);
    for (int n = 0; n < BOUNDED; n++) {
        bound_at(k, n)(query, code, 1, width, &bound);
        metric_at(k, n)(query, row, 1, width, &distance);
        cap_at(k, n)(query, code, 1, width, &cap);
        expect(bound <= distance && distance <= cap);
        /* For l2 the query is rounded too, to 13 bits. */
        float play =
            n == 1 ? code->error_l2 + spread(query, width) * sqrtf(width) / 8191 : code->error_l1;
        if (n < 3)
            expect(bound >= distance * 0.999F - 2 * play);
        bound_at(k, n)(row, code, 1, width, &bound);
        expect(bound <= 0);
    }
    free(code);
    free(plain);
}

void check_distance(int isa)
{
    for (size_t width = 1; width <= WIDEST; width += 1 + width / 16) {
        check_metrics(lk_distance_for(isa), width);
        check_small_angle(lk_distance_for(isa), width);
        for (int round = 0; round < 20; round++)
            check_bounds(lk_distance_for(isa), width);
    }
}
