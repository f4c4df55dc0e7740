/* Every distance here folds one term a coordinate into a total, so one loop serves them all, over
 * floats and over codes.
 *
 *   l1            Σ |x - y|                 cosine        1 - x·y / (‖x‖ ‖y‖)
 *   l2            √Σ (x - y)²               chi2          ½ Σ (x - y)² / (x + y)
 *   linf          max |x - y|               intersection  1 - Σ min(x, y) / Σ max(x, y)
 *   hellinger     √(½ Σ (√x - √y)²)
 *
 * A code stands for a vector y' near the true y. By the triangle inequality d(x, y) is within
 * d(y', y) of d(x, y'), and by Cauchy and Schwarz x·y is within ‖x‖ ‖y - y'‖ of x·y'. */
#include "kernel/distance.h"

#include "base/inline.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef float (*binary)(float, float);

LK_INLINE float sum(float a, float b)
{
    return a + b;
}

LK_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

LK_INLINE float smaller(float a, float b)
{
    return a < b ? a : b;
}

LK_INLINE float product(float x, float y)
{
    return x * y;
}

LK_INLINE float gap(float x, float y)
{
    return fabsf(x - y);
}

LK_INLINE float squared_gap(float x, float y)
{
    return (x - y) * (x - y);
}

LK_INLINE float chi2_term(float x, float y)
{
    return squared_gap(x, y) / larger(x + y, FLT_MIN);
}

LK_INLINE float hellinger_term(float x, float y)
{
    return squared_gap(sqrtf(x), sqrtf(y));
}

LK_INLINE float value_at(const void *row, bool coded, size_t i)
{
    const lk_code *code = row;
    return coded ? code->low + code->step * (float)code->levels[i] : ((const float *)row)[i];
}

LK_INLINE float fold_lanes(float *lanes, binary join)
{
    for (int l = 0; l < 8; l++)
        lanes[l] = join(lanes[l], lanes[l + 8]);
    for (int l = 0; l < 4; l++)
        lanes[l] = join(lanes[l], lanes[l + 4]);
    return join(join(lanes[0], lanes[2]), join(lanes[1], lanes[3]));
}

LK_INLINE float fold(const float *x, const void *row, bool coded, size_t width, binary term,
                     binary join)
{
    float lanes[LK_LANES] = {}, rest = 0;
    size_t i = 0;
    for (; i + LK_LANES <= width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++)
            lanes[l] = join(lanes[l], term(x[i + l], value_at(row, coded, i + l)));
    for (; i < width; i++)
        rest = join(rest, term(x[i], value_at(row, coded, i)));
    return join(fold_lanes(lanes, join), rest);
}

LK_INLINE float total(const float *x, const float *y, size_t width, binary term)
{
    return fold(x, y, false, width, term, sum);
}

LK_INLINE float norm(const float *x, size_t width)
{
    return sqrtf(total(x, x, width, product));
}

static void l1(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    for (size_t r = 0; r < count; r++, rows += width)
        out[r] = total(query, rows, width, gap);
}

static void l2(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    for (size_t r = 0; r < count; r++, rows += width)
        out[r] = sqrtf(total(query, rows, width, squared_gap));
}

static void linf(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    for (size_t r = 0; r < count; r++, rows += width)
        out[r] = fold(query, rows, false, width, gap, larger);
}

/* Half the squared distance between x and y at length 1. This is the cosine distance too, and keeps
 * the digits that cancel when a cosine near 1 is taken from 1. */
LK_INLINE float half_chord(const float *x, float x_scale, const float *y, float y_scale,
                           size_t width)
{
    float lanes[LK_LANES] = {}, rest = 0;
    size_t i = 0;
    for (; i + LK_LANES <= width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++)
            lanes[l] += squared_gap(x[i + l] * x_scale, y[i + l] * y_scale);
    for (; i < width; i++)
        rest += squared_gap(x[i] * x_scale, y[i] * y_scale);
    return (fold_lanes(lanes, sum) + rest) / 2;
}

/* A zero vector has no direction: it is taken to be at right angles to everything. */
static void cosine(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    double query_square = total(query, query, width, product);
    for (size_t r = 0; r < count; r++, rows += width) {
        double square = total(rows, rows, width, product), norms = sqrt(query_square * square);
        out[r] = norms > 0 ? (float)(1 - total(query, rows, width, product) / norms) : 1;
        if (out[r] < 0.125F)
            out[r] = half_chord(query, (float)(1 / sqrt(query_square)), rows,
                                (float)(1 / sqrt(square)), width);
    }
}

static void chi2(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    for (size_t r = 0; r < count; r++, rows += width)
        out[r] = total(query, rows, width, chi2_term) / 2;
}

static void intersection(const float *query, const float *rows, size_t count, size_t width,
                         float *out)
{
    for (size_t r = 0; r < count; r++, rows += width) {
        float either = total(query, rows, width, larger);
        out[r] = either > 0 ? 1 - total(query, rows, width, smaller) / either : 0;
    }
}

static void hellinger(const float *query, const float *rows, size_t count, size_t width, float *out)
{
    for (size_t r = 0; r < count; r++, rows += width)
        out[r] = sqrtf(total(query, rows, width, hellinger_term) / 2);
}

/* Covers the relative rounding error of the three folds behind a bound: over the code, over the
 * true vector, and of the code's own error. Each lane adds width / LK_LANES terms. */
LK_INLINE float slack(size_t width)
{
    return 2 * FLT_EPSILON * ((float)width / LK_LANES + 2 * LK_LANES);
}

LK_INLINE const lk_code *code_at(const void *codes, size_t r, size_t width)
{
    return (const void *)((const char *)codes + r * lk_code_size(width));
}

/* In these `side` is -1 for a bound and 1 for a cap. */

LK_INLINE float l1_limit(const float *query, const lk_code *code, size_t width, float side)
{
    float near = fold(query, code, true, width, gap, sum);
    return near + side * (code->error_l1 + (near + code->error_l1) * slack(width));
}

LK_INLINE float l2_limit(const float *query, const lk_code *code, size_t width, float side)
{
    float near = sqrtf(fold(query, code, true, width, squared_gap, sum));
    return near + side * (code->error_l2 + (near + code->error_l2) * slack(width));
}

LK_INLINE float linf_limit(const float *query, const lk_code *code, size_t width, float side)
{
    float near = fold(query, code, true, width, gap, larger);
    return near + side * (code->error_linf + (near + code->error_linf) * slack(0));
}

LK_INLINE float cosine_limit(const float *query, float query_norm, const lk_code *code,
                             size_t width, float side)
{
    float dot = fold(query, code, true, width, product, sum) - side * query_norm * code->error_l2;
    float norms = query_norm * code->norm;
    return norms > FLT_MIN ? 1 - dot / norms + 2 * side * slack(width) : 1 + 2 * side;
}

#define LIMITS(name, side)                                                                       \
    static void l1_##name(const float *query, const void *codes, size_t count, size_t width,     \
                          float *out)                                                            \
    {                                                                                            \
        for (size_t r = 0; r < count; r++)                                                       \
            out[r] = l1_limit(query, code_at(codes, r, width), width, side);                     \
    }                                                                                            \
    static void l2_##name(const float *query, const void *codes, size_t count, size_t width,     \
                          float *out)                                                            \
    {                                                                                            \
        for (size_t r = 0; r < count; r++)                                                       \
            out[r] = l2_limit(query, code_at(codes, r, width), width, side);                     \
    }                                                                                            \
    static void linf_##name(const float *query, const void *codes, size_t count, size_t width,   \
                            float *out)                                                          \
    {                                                                                            \
        for (size_t r = 0; r < count; r++)                                                       \
            out[r] = linf_limit(query, code_at(codes, r, width), width, side);                   \
    }                                                                                            \
    static void cosine_##name(const float *query, const void *codes, size_t count, size_t width, \
                              float *out)                                                        \
    {                                                                                            \
        float query_norm = norm(query, width);                                                   \
        for (size_t r = 0; r < count; r++)                                                       \
            out[r] = cosine_limit(query, query_norm, code_at(codes, r, width), width, side);     \
    }

LIMITS(bound, -1)
LIMITS(cap, 1)

static void encode(const float *vector, size_t width, lk_code *code)
{
    float low = vector[0], high = vector[0];
    for (size_t i = 1; i < width; i++) {
        low = smaller(low, vector[i]);
        high = larger(high, vector[i]);
    }
    float step = (high - low) / UINT8_MAX, per_step = step > FLT_MIN ? 1 / step : 0;
    memset(code, 0, lk_code_size(width));
    for (size_t i = 0; i < width; i++)
        code->levels[i] = (uint8_t)smaller((vector[i] - low) * per_step + 0.5F, UINT8_MAX);
    code->low = low;
    code->step = step;
    code->error_l1 = fold(vector, code, true, width, gap, sum);
    code->error_l2 = sqrtf(fold(vector, code, true, width, squared_gap, sum));
    code->error_linf = fold(vector, code, true, width, gap, larger);
    code->norm = norm(vector, width);
}

LK_DEFINE_KERNELS(distance) = {
    .l1 = l1,
    .l2 = l2,
    .linf = linf,
    .cosine = cosine,
    .chi2 = chi2,
    .intersection = intersection,
    .hellinger = hellinger,
    .l1_bound = l1_bound,
    .l2_bound = l2_bound,
    .linf_bound = linf_bound,
    .cosine_bound = cosine_bound,
    .l1_cap = l1_cap,
    .l2_cap = l2_cap,
    .linf_cap = linf_cap,
    .cosine_cap = cosine_cap,
    .encode = encode,
};
