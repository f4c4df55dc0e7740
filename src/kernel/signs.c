/* RaBitQ (Gao and Long, SIGMOD 2024). Let r and v be a row and a query, less the row's centre.
 * After a random rotation, any rounding f of r gives an unbiased estimate
 *
 *     r·v ≈ (f·v) ‖r‖² / (f·r)        and so        ‖r - v‖² ≈ ‖r‖² + ‖v‖² - 2 r·v
 *
 * whose error falls as 1 / √width. Here f is first the signs of r, and then r in 16 levels.
 *
 * Rotated coordinates are close to normal, so the levels are the best uniform ones for that (Max,
 * 1960). They lie evenly about zero, so with a query in eight such levels, f·v follows from the sum
 * of the query's level where the row's sign is minus, and of 7 less that where it is plus. A table
 * has that sum for each four signs, and one instruction looks it up for many rows.
 *
 * The rotation is twice the stages of a Walsh-Hadamard transform in its constant geometry, which
 * suits any even width, with random signs before every stage. */
#include "kernel/signs.h"

#include "base/inline.h"
#include "kernel/lanes.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A block of coordinates fills WORDS words: coordinate WORDS * n + w is nibble n of word w. */
enum {
    WORDS = 8,
    NIBBLES = 8
};

constexpr float step_a_deviation = 0.3352F;

static void stage(const float *restrict from, const float *restrict factors, size_t half,
                  float *restrict to)
{
    for (size_t i = 0; i < half; i++) {
        float a = from[i] * factors[i], b = from[half + i] * factors[half + i];
        to[2 * i] = a + b;
        to[2 * i + 1] = a - b;
    }
}

static void rotate(float *vector, const float *factors, size_t width, float *scratch)
{
    for (size_t s = 0; s < lk_rotation_stages(width); s += 2) {
        stage(vector, factors + s * width, width / 2, scratch);
        stage(scratch, factors + (s + 1) * width, width / 2, vector);
    }
}

LK_INLINE float dot(const float *x, const float *y, size_t width)
{
    float sums[LK_LANES] = {};
    for (size_t i = 0; i < width; i += LK_LANES)
#pragma GCC unroll 1
        for (size_t l = 0; l < LK_LANES; l++)
            sums[l] += x[i + l] * y[i + l];
    return sum_of_lanes(sums);
}

LK_INLINE float step_for(float norm, size_t width)
{
    return step_a_deviation * norm / sqrtf((float)width) + FLT_MIN;
}

/* Leaves the offset from the centre in `offset`, and returns its norm. */
LK_INLINE float round_offset(const float *vector, const float *centre, size_t width,
                             float *restrict offset, word *restrict words)
{
    for (size_t i = 0; i < width; i++)
        offset[i] = vector[i] - centre[i];
    float norm = sqrtf(dot(offset, offset, width)), per_step = 1 / step_for(norm, width);
    for (size_t i = 0; i < width; i += LK_SIGN_BLOCK, words += WORDS) {
        uint32_t levels[LK_SIGN_BLOCK], block[WORDS] = {};
        for (size_t j = 0; j < LK_SIGN_BLOCK; j++) {
            float level = offset[i + j] * per_step + 8;
            level = level > 0 ? level : 0;
            levels[j] = (uint32_t)(int32_t)(level < 15 ? level : 15) << 4 * (j / WORDS);
        }
        for (size_t n = 0; n < NIBBLES; n++)
#pragma GCC unroll 1
            for (size_t w = 0; w < WORDS; w++)
                block[w] |= levels[n * WORDS + w];
        memcpy(words, block, sizeof block);
    }
    return norm;
}

/* f·x, where f is the levels less their middle. */
LK_INLINE float dot_levels(const float *x, const uint32_t *words, size_t width)
{
    float sums[NIBBLES][WORDS] = {}, both[LK_LANES];
    for (size_t i = 0; i < width; i += LK_SIGN_BLOCK, words += WORDS)
#pragma GCC unroll 8
        for (size_t n = 0; n < NIBBLES; n++)
#pragma GCC unroll 1
            for (size_t w = 0; w < WORDS; w++)
                sums[n][w] +=
                    x[i + n * WORDS + w] * ((float)(int32_t)(words[w] >> 4 * n & 15) - 7.5F);
    const float *all = *sums;
    for (size_t l = 0; l < LK_LANES; l++)
        both[l] = (all[l] + all[l + 16]) + (all[l + 32] + all[l + 48]);
    return sum_of_lanes(both);
}

static void encode(const float *vector, const float *centre, size_t width, float *scratch,
                   lk_nibbles *code)
{
    float *offset = scratch, *signs = scratch + width;
    code->norm = round_offset(vector, centre, width, offset, (word *)code->levels);
    for (size_t i = 0; i < width; i++)
        signs[i] = copysignf(1, offset[i]);
    float square = code->norm * code->norm;
    code->sign_scale = square > 0 ? 2 * square / dot(offset, signs, width) : 0;
    code->scale = square > 0 ? 2 * square / dot_levels(offset, code->levels, width) : 0;
    code->term = square + code->scale * dot_levels(centre, code->levels, width);
}

static float estimate(const float *query, const lk_nibbles *code, size_t width)
{
    return code->term - code->scale * dot_levels(query, code->levels, width);
}

/* The top bit of each of eight levels. */
static uint8_t signs_of(uint32_t levels)
{
    unsigned signs = 0;
    for (int n = 0; n < NIBBLES; n++)
        signs |= (levels >> (4 * n + 3) & 1) << n;
    return (uint8_t)signs;
}

static void seat(const lk_nibbles *code, size_t width, uint32_t row, lk_sign_panel *panel,
                 size_t lane)
{
    panel->norms[lane] = code->norm;
    panel->scales[lane] = code->sign_scale;
    panel->rows[lane] = row;
    for (size_t w = 0; w < width / NIBBLES; w++)
        panel->signs[w][lane % 8 * 2 + lane / 8] = signs_of(code->levels[w]);
}

/* For the first four of the levels, less their lowest bits. */
LK_INLINE void fill_table(uint32_t levels, uint8_t *table)
{
    static const uint64_t plus[] = {0x0700070007000700, 0x0707000007070000, 0x0707070700000000};
    uint64_t each = 0x0101010101010101, three = 0, last = (levels >> 13 & 7) * each;
    for (int n = 0; n < 3; n++)
        three += (levels >> (4 * n + 1) & 7) * each ^ plus[n];
    memcpy(table, (uint64_t[]){three + last, three + (7 * each - last)}, LK_LANES);
}

static void aim(const float *query, const float *centre, size_t width, float *scratch,
                lk_sign_probe *probe)
{
    word *words = (word *)(scratch + width);
    probe->norm = round_offset(query, centre, width, scratch, words);
    probe->step = step_for(probe->norm, width);
    for (size_t w = 0; w < width / NIBBLES; w++) {
        fill_table((uint32_t)words[w], probe->tables[w]);
        fill_table((uint32_t)words[w] >> 16, probe->tables[width / NIBBLES + w]);
    }
}

LK_INLINE byte_lanes look_up_signs(const lk_sign_probe *probe, const lk_sign_panel *panel,
                                   size_t words, size_t w)
{
    byte_lanes signs = *(const byte_lanes *)panel->signs[w];
    byte_lanes upper = (byte_lanes)((unsigned_half_lanes)signs >> 4);
    return look_up(*(const byte_lanes *)probe->tables[w], signs & 15) +
           look_up(*(const byte_lanes *)probe->tables[words + w], upper & 15);
}

/* Each row's sum over the tables. A register has the rows' signs of one word or more. */
LK_INLINE void count_differences(const lk_sign_probe *probe, const lk_sign_panel *panel,
                                 size_t width, int32_t *out)
{
    typedef uint16_t eight __attribute__((vector_size(16)));
    constexpr size_t span = LANES / 4;
    size_t words = width / NIBBLES;
    union {
        unsigned_half_lanes whole;
        eight parts[span];
    } sums[2] = {};
    for (size_t w = 0; w < words; w += 2 * span) {
        unsigned_half_lanes pairs =
            (unsigned_half_lanes)(look_up_signs(probe, panel, words, w) +
                                  look_up_signs(probe, panel, words, w + span));
        sums[0].whole += pairs & 0xFF;
        sums[1].whole += pairs >> 8;
    }
    for (size_t half = 0; half < 2; half++) {
        eight total = sums[half].parts[0];
        for (size_t part = 1; part < span; part++)
            total += sums[half].parts[part];
        for (size_t l = 0; l < 8; l++)
            out[8 * half + l] = total[l];
    }
}

static size_t screen(const lk_sign_probe *probe, const lk_sign_panel *panel, size_t count,
                     size_t width, float doubt, float ceiling, const void *ahead, lk_pick *out)
{
    const char (*next)[64] = ahead;
    size_t found = 0;
    float square = probe->norm * probe->norm, margin = doubt * probe->norm, step = probe->step;
    for (; count--; panel = (const void *)((const char *)panel + lk_sign_panel_size(width))) {
        for (size_t at = 0; next && at < lk_sign_panel_size(width); at += 64)
            __builtin_prefetch(next++, 0, 2);
        int32_t differences[LK_LANES];
        count_differences(probe, panel, width, differences);
        for (size_t l = 0; l < LK_LANES; l += LANES) {
            lanes agreement = 7 * (int32_t)width - 2 * *(lanes *)&differences[l];
            float_lanes norms = *(const float_lanes *)&panel->norms[l];
            float_lanes values = norms * (norms - margin) + square -
                                 *(const float_lanes *)&panel->scales[l] * step *
                                     __builtin_convertvector(agreement, float_lanes);
            for (unsigned passed = lanes_at_most(values, (float_lanes){} + ceiling); passed;
                 passed &= passed - 1) {
                int lane = __builtin_ctz(passed);
                out[found++] = (lk_pick){values[lane], panel->rows[l + lane]};
            }
        }
    }
    return found;
}

LK_DEFINE_KERNELS(signs) = {
    .rotate = rotate,
    .encode = encode,
    .seat = seat,
    .aim = aim,
    .screen = screen,
    .estimate = estimate,
};
