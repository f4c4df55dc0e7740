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

LK_INLINE float linf_limit(const float *query, const lk_code *code, size_t width, float side)
{
    float near = fold(query, code, true, width, gap, larger);
    return near + side * (code->error_linf + (near + code->error_linf) * slack(0));
}

/* For l2 and cosine the query is put on levels too. Both then follow from sums of whole numbers,
 * which take a fifth of the instructions. */
enum {
    QUERY_LEVELS = 8191,
    RUN = 512, /* values whose products add up within 32 bits */
    BLOCK = 256,
};

/* The vector low + step * levels, which is within `error` of the one that it stands for. */
typedef struct {
    double low, step, error, norm;
    double sum, square; /* of the levels */
} rounded;

typedef float (*comparison)(rounded x, rounded y, double product, size_t width, float side);

LK_INLINE void round_run(const float *values, size_t count, rounded x, int16_t *levels)
{
    double per_step = x.step > 0 ? 1 / x.step : 0;
    for (size_t i = 0; i < count; i++)
        levels[i] = (int16_t)((values[i] - x.low) * per_step + 0.5);
}

static void find_range(const float *vector, size_t width, float *low, float *high)
{
    *low = *high = vector[0];
    for (size_t i = 1; i < width; i++) {
        *low = smaller(*low, vector[i]);
        *high = larger(*high, vector[i]);
    }
}

static rounded round_query(const float *query, size_t width)
{
    float low, high;
    find_range(query, width, &low, &high);
    rounded x = {low, ((double)high - low) / QUERY_LEVELS, .norm = norm(query, width)};
    x.error = x.step / 2 * sqrt((double)width);
    for (size_t i = 0; i < width; i++) {
        int16_t level;
        round_run(query + i, 1, x, &level);
        x.sum += level;
        x.square += level * level;
    }
    return x;
}

LK_INLINE int32_t multiply_run(const int16_t *x, const uint8_t *y, size_t count)
{
    int32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i] * (int16_t)y[i];
    return sum;
}

LK_INLINE rounded read_code(const lk_code *c)
{
    return (rounded){c->low, c->step, c->error_l2, c->norm, c->sum, (double)(int64_t)c->square};
}

LK_INLINE float l2_limit(rounded x, rounded y, double product, size_t width, float side)
{
    double shift = x.low - y.low, error = x.error + y.error;
    double squares =
        (double)width * shift * shift + x.step * x.step * x.square + y.step * y.step * y.square;
    double rest = 2 * (shift * (x.step * x.sum - y.step * y.sum) - x.step * y.step * product);
    double square = squares * (1 + side * 32 * DBL_EPSILON) + rest;
    double near = square > 0 ? sqrt(square) : 0;
    return (float)(near + side * (error + (near + error) * slack(width)));
}

LK_INLINE float cosine_limit(rounded x, rounded y, double product, size_t width, float side)
{
    double dot = x.low * ((double)width * y.low + y.step * y.sum) +
                 x.step * (y.low * x.sum + y.step * product);
    double doubt = x.norm * y.error + x.error * (y.norm + y.error), norms = x.norm * y.norm;
    return norms > FLT_MIN ? (float)(1 - (dot - side * doubt) / norms) + 2 * side * slack(width)
                           : 1 + 2 * side;
}

LK_INLINE void by_levels(const float *query, const void *codes, size_t count, size_t width,
                         comparison limit, float side, float *out)
{
    rounded x = round_query(query, width);
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t rows = count - first < BLOCK ? count - first : BLOCK;
        double products[BLOCK] = {};
        for (size_t i = 0; i < width; i += RUN) {
            size_t run = width - i < RUN ? width - i : RUN;
            int16_t levels[RUN];
            round_run(query + i, run, x, levels);
            for (size_t r = 0; r < rows; r++)
                products[r] +=
                    multiply_run(levels, code_at(codes, first + r, width)->levels + i, run);
        }
        for (size_t r = 0; r < rows; r++)
            out[first + r] =
                limit(x, read_code(code_at(codes, first + r, width)), products[r], width, side);
    }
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
        by_levels(query, codes, count, width, l2_limit, side, out);                              \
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
        by_levels(query, codes, count, width, cosine_limit, side, out);                          \
    }

LIMITS(bound, -1)
LIMITS(cap, 1)

static void encode(const float *vector, size_t width, lk_code *code)
{
    float low, high;
    find_range(vector, width, &low, &high);
    float step = (high - low) / UINT8_MAX, per_step = step > FLT_MIN ? 1 / step : 0;
    memset(code, 0, lk_code_size(width));
    for (size_t i = 0; i < width; i++)
        code->levels[i] = (uint8_t)smaller((vector[i] - low) * per_step + 0.5F, UINT8_MAX);
    for (size_t i = 0; i < width; i++) {
        code->sum += code->levels[i];
        code->square += (uint64_t)(code->levels[i] * code->levels[i]);
    }
    code->low = low;
    code->step = step;
    code->error_l1 = fold(vector, code, true, width, gap, sum);
    code->error_l2 = sqrtf(fold(vector, code, true, width, squared_gap, sum));
    code->error_linf = fold(vector, code, true, width, gap, larger);
    code->norm = norm(vector, width);
    /* The folds round each value that a level stands for, and lose the squares of tiny numbers. */
    code->error_l2 +=
        FLT_EPSILON * (step * sqrtf((float)code->square) + code->norm + code->error_l2) +
        2 * sqrtf((float)width * FLT_MIN);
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
