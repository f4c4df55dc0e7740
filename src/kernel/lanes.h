/* A register of 32-bit lanes, for kernels that block their work to suit it, and the few integer
 * instructions that compilers do not find for themselves. */
#pragma once

#include <stdint.h>

#if defined(__AVX512BW__)
#include <immintrin.h>
#define LANES 16
#define X86(name, a, b) _mm512_##name((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#define X86(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define LANES 4
#else
#define LANES 4
#endif

#define REGISTER __attribute__((vector_size(4 * LANES), aligned(4), may_alias))
typedef int32_t lanes REGISTER;
typedef float float_lanes REGISTER;
typedef int16_t half_lanes REGISTER;
typedef uint16_t unsigned_half_lanes REGISTER;
typedef uint8_t byte_lanes REGISTER;
typedef int32_t word __attribute__((may_alias));

/* Adds to each lane the two products of its signed halves. */
static inline lanes add_half_products(lanes sums, lanes a, lanes b)
{
#if defined(__AVX512VNNI__)
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b)); /* see add_byte_products */
    return sums;
#elif defined(X86)
    return sums + (lanes)X86(madd_epi16, a, b);
#elif defined(__aarch64__)
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return sums +
           (lanes)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#else
    return sums + (((a & 0xFFFF) ^ 0x8000) - 0x8000) * (((b & 0xFFFF) ^ 0x8000) - 0x8000) +
           (a >> 16) * (b >> 16);
#endif
}

/* Adds to each lane the four products of its bytes: unsigned in `a`, and in `b` from -64 to 64, so
 * that two of them add up within 16 bits. */
static inline lanes add_byte_products(lanes sums, lanes a, lanes b)
{
#if defined(__AVX512VNNI__)
    /* Around the intrinsic, GCC copies sums to other registers and back. */
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
#elif defined(X86)
    return add_half_products(sums, (lanes)X86(maddubs_epi16, a, b), (lanes){} + 0x00010001);
#else
    unsigned_half_lanes x = (unsigned_half_lanes)a, y = (unsigned_half_lanes)b;
    sums = add_half_products(sums, (lanes)(x & 0xFF), (lanes)((half_lanes)(y << 8) >> 8));
    return add_half_products(sums, (lanes)(x >> 8), (lanes)((half_lanes)y >> 8));
#endif
}

/* Of unsigned bytes. */
static inline lanes lesser_bytes(lanes a, lanes b)
{
#if defined(X86)
    return (lanes)X86(min_epu8, a, b);
#else
    lanes first = (lanes)((byte_lanes)a < (byte_lanes)b);
    return (a & first) | (b & ~first);
#endif
}

/* Each 16 bytes of `places`, all below 16, choose from the same 16 of `tables`. */
static inline byte_lanes look_up(byte_lanes tables, byte_lanes places)
{
#if defined(X86)
    return (byte_lanes)X86(shuffle_epi8, tables, places);
#elif defined(__aarch64__)
    return (byte_lanes)vqtbl1q_u8((uint8x16_t)tables, (uint8x16_t)places);
#else
    byte_lanes found;
    for (int i = 0; i < 4 * LANES; i++)
        found[i] = tables[i / 16 * 16 + places[i]];
    return found;
#endif
}

/* A bit for each lane in which `a` is at most `b`. */
static inline unsigned lanes_at_most(float_lanes a, float_lanes b)
{
#if LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif LANES == 8
    return (unsigned)_mm256_movemask_ps((__m256)(a <= b));
#else
    lanes bits = (a <= b) & (lanes){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Of LK_LANES partial sums, in the same order on every instruction set. */
static inline float sum_of_lanes(const float *sums)
{
    float eight[8], four[4];
    for (int l = 0; l < 8; l++)
        eight[l] = sums[l] + sums[l + 8];
    for (int l = 0; l < 4; l++)
        four[l] = eight[l] + eight[l + 4];
    return (four[0] + four[2]) + (four[1] + four[3]);
}
