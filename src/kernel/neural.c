/* A few channels of a transformer are far larger than the rest, and would leave the others only a
 * few of a byte's levels. So before a row is rounded, each 32 values are mixed by the Hadamard
 * matrix H / √32. That is orthogonal: weights mixed the same way give the same products, and no
 * sample of inputs is needed to prepare them. */
#include "kernel/neural.h"

#include "kernel/elementary.h"

enum {
    MIXED = 8,
    BLOCK = MIXED * LK_LANES,
    STRETCH = 512,
    FLAT = 50,       /* past this x², σ is 0 or 1, but an activation's polynomial might turn back */
    MOST_POWER = 60, /* of two, so that products stay normal */
};

/* Adding this to a float under 2²² rounds it, and leaves the whole number in the sum's low bits. */
constexpr float ROUNDER = 0x1.8p23F;

static inline float total_of(float *sums)
{
#pragma GCC unroll 4
    for (size_t half = LK_LANES / 2; half; half /= 2)
        for (size_t l = 0; l < half; l++)
            sums[l] += sums[l + half];
    return sums[0];
}

/* The sum of (x - centre)ⁿ, for n of 1 or 2. */
static inline float moment(const float *in, size_t count, float centre, int n)
{
    float sums[LK_LANES] = {}, rest = 0;
    size_t i = 0;
    for (; i + LK_LANES <= count; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++)
            sums[l] += (in[i + l] - centre) * (n == 2 ? in[i + l] - centre : 1);
    for (; i < count; i++)
        rest += (in[i] - centre) * (n == 2 ? in[i] - centre : 1);
    return total_of(sums) + rest;
}

static void normalise(const float *in, size_t count, float epsilon, lk_affinity by, float *out)
{
    float mean = moment(in, count, 0, 1) / (float)count;
    float factor = 1 / sqrtf(moment(in, count, mean, 2) / (float)count + epsilon);
    for (size_t i = 0; i < count; i++)
        out[i] = (in[i] - mean) * factor * by.gain[i] + by.bias[i];
}

static inline int32_t bits_of(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of(int32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Between a float's bits and an integer of the same rank, either way. Integer maxima vectorise. */
static inline int32_t ranked(int32_t bits)
{
    return bits ^ (bits >> 31 & INT32_MAX);
}

/* Of two floats that are not negative. Compared as floats, they would become branches. */
static inline float least(float x, float y)
{
    return float_of(bits_of(x) < bits_of(y) ? bits_of(x) : bits_of(y));
}

/* 2ˣ to five parts in a million, for |x| ≤ 126: 2ⁿ 2ᶠ, with a whole n and |f| ≤ 1/2. */
static inline float power_of_two(float x)
{
    float rounded = x + ROUNDER, f = x - (rounded - ROUNDER), square = f * f;
    float part =
        (1 + f * 0.69312420F) + square * ((0.24022349F + f * 0.05590643F) + square * 0.00967101F);
    return float_of((int32_t)((uint32_t)bits_of(part) + ((uint32_t)bits_of(rounded) << 23)));
}

/* In three short loops: the steps of one long one would wait for each other. */
static void activate(float *values, size_t count, lk_swish curve)
{
    const float rate = -(float)M_LOG2E;
    float a = rate * curve.a, b = rate * curve.b, c = rate * curve.c, powers[STRETCH];
    for (float *x = values; x < values + count; x += STRETCH) {
        size_t length = values + count - x < STRETCH ? values + count - x : STRETCH;
        for (size_t i = 0; i < length; i++) {
            float square = least(x[i] * x[i], FLAT);
            float power = x[i] * (a + square * (b + square * c));
            powers[i] = copysignf(least(fabsf(power), MOST_POWER), power);
        }
        for (size_t i = 0; i < length; i++)
            powers[i] = power_of_two(powers[i]);
        for (size_t i = 0; i < length; i++)
            x[i] /= 1 + powers[i];
    }
}

static float exponentiate(float *values, size_t count, float sharpness)
{
    int32_t top = INT32_MIN;
    for (size_t i = 0; i < count; i++)
        top = ranked(bits_of(values[i])) > top ? ranked(bits_of(values[i])) : top;
    float most = float_of(ranked(top)), rate = sharpness * (float)M_LOG2E;
    for (size_t i = 0; i < count; i++)
        values[i] = power_of_two(-least((most - values[i]) * rate, MOST_POWER));
    return isnan(most) ? most : moment(values, count, 0, 1);
}

static void scale(const float *restrict in, size_t count, float factor, float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] * factor;
}

static void add(const float *restrict from, size_t count, float *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

static void multiply(const float *restrict from, size_t count, float *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] *= from[i];
}

static void narrow(const float *restrict in, size_t count, uint16_t *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)bits_of(in[i]);
        out[i] = (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }
}

static void widen(const uint16_t *restrict in, size_t count, float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = float_of((int32_t)((uint32_t)in[i] << 16));
}

static void widen_half(const uint16_t *restrict in, size_t count, float *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        int32_t size = in[i] & 0x7FFF, rebias = size < 0x7C00 ? 127 - 15 : 255 - 31;
        float value =
            size < 0x400 ? (float)size * 0x1p-24F : float_of((size << 13) + (rebias << 23));
        out[i] = in[i] >> 15 ? -value : value;
    }
}

typedef float lanes __attribute__((vector_size(sizeof(float[LK_LANES])), aligned(4), may_alias));

/* A stage of the transform. Interleaving its results brings other partners to the next. */
static inline void mix_halves(const float *restrict from, float *restrict to)
{
    for (size_t i = 0; i < BLOCK / 2; i++) {
        to[2 * i] = from[i] + from[BLOCK / 2 + i];
        to[2 * i + 1] = from[i] - from[BLOCK / 2 + i];
    }
}

/* The last three stages, in which each lane of a block is mixed by itself. */
static inline void turn(lanes *block)
{
    lanes v[MIXED];
#pragma GCC unroll 8
    for (size_t n = 0; n < MIXED; n++)
        v[n] = block[n] * (float)(M_SQRT1_2 / 4);
#pragma GCC unroll 3
    for (size_t stage = 0; stage < 3; stage++)
#pragma GCC unroll 4
        for (size_t pair = 0; pair < MIXED / 2; pair++) {
            size_t gap = 1U << stage, n = pair + pair / gap * gap;
            lanes difference = v[n] - v[n + gap];
            v[n] += v[n + gap];
            v[n + gap] = difference;
        }
#pragma GCC unroll 8
    for (size_t n = 0; n < MIXED; n++)
        block[n] = v[n];
}

static float quantise(float *restrict values, size_t count, lk_levels levels, uint8_t *restrict out)
{
    for (size_t i = 0; i + BLOCK <= count; i += BLOCK) {
        float halfway[BLOCK];
        mix_halves(values + i, halfway);
        mix_halves(halfway, values + i);
        turn((lanes *)(values + i));
    }
    int32_t top = bits_of(FLT_MIN / FLT_EPSILON);
    for (size_t i = 0; i < count; i++)
        top = bits_of(fabsf(values[i])) > top ? bits_of(fabsf(values[i])) : top;
    float step = float_of(top) / (float)levels.reach, per_level = 1 / step;
    float zero = ROUNDER + (float)levels.zero;
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)bits_of(values[i] * per_level + zero);
    return step;
}

static void finish(const float *restrict sums, size_t count, lk_affinity by, float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = sums[i] * by.gain[i] + by.bias[i];
}

static void finish_whole(const int32_t *sums, const int32_t *excess, float step, size_t count,
                         lk_affinity by, float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (float)(sums[i] - excess[i]) * step * by.gain[i] + by.bias[i];
}

LK_DEFINE_KERNELS(neural) = {
    .normalise = normalise,
    .activate = activate,
    .exponentiate = exponentiate,
    .scale = scale,
    .add = add,
    .multiply = multiply,
    .narrow = narrow,
    .widen = widen,
    .widen_half = widen_half,
    .quantise = quantise,
    .finish = finish,
    .finish_whole = finish_whole,
};
