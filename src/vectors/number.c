/* A decimal is an integer times a power of ten. With at most 15 digits and a power up to 22 both
 * are exact as doubles, so one division or product rounds as strtod does (Clinger's fast path).
 * Past that the double may be a few units out in its last place, 29 bits below a float's. */
#include "vectors/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

enum {
    EXACT_POWER = 22,
    LARGEST_EXPONENT = 9999,
};

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

INLINE double times_ten_to(double value, int power)
{
    for (; power > EXACT_POWER; power -= EXACT_POWER)
        value *= powers[EXACT_POWER];
    for (; power < -EXACT_POWER; power += EXACT_POWER)
        value /= powers[EXACT_POWER];
    return power <= 0 ? value / powers[-power] : value * powers[power];
}

/* Appends the run of digits at `p` to `*digits`, eight bytes at a time, so that the length of the
 * run is no branch to predict. */
INLINE const char *scan_digits(const char *p, double *digits)
{
    for (;; p += 8) {
        uint64_t bytes;
        memcpy(&bytes, p, sizeof bytes);
        bytes = GUINT64_FROM_LE(bytes) ^ EACH_BYTE('0');
        uint64_t others = (bytes | (bytes + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
        bytes = (bytes * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
        bytes = (bytes * (100 << 16 | 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
        bytes = bytes * (UINT64_C(10000) << 32 | 1) >> 32;
        *digits = *digits * powers[count] + (double)(uint32_t)bytes;
        if (others)
            return p + count;
    }
}

static const char *scan_exponent(const char *p, int *power)
{
    int sign = *p == '-' ? -1 : 1, exponent = 0;
    p += *p == '-' || *p == '+';
    if (!g_ascii_isdigit(*p))
        return NULL;
    for (; g_ascii_isdigit(*p); p++)
        exponent = MIN(10 * exponent + *p - '0', LARGEST_EXPONENT);
    *power += sign * exponent;
    return p;
}

INLINE const char *scan_number(const char *text, char mark, float *value)
{
    static const double signs[] = {1, -1};
    bool negative = *text == '-';
    const char *first = text + negative;
    if (G_UNLIKELY(*text == '+'))
        first++;
    double digits = 0;
    int power = 0;
    const char *p = scan_digits(first, &digits);
    bool whole = p > first;
    if (*p == mark) {
        const char *fraction = p + 1;
        p = scan_digits(fraction, &digits);
        power = (int)(fraction - p);
    }
    if (!whole && !power)
        return NULL;
    if (*p == 'e' || *p == 'E')
        p = scan_exponent(p + 1, &power);
    *value = (float)(signs[negative] * times_ten_to(digits, power));
    return p;
}

const char *lk_scan_number(const char *text, char mark, float *value)
{
    return scan_number(text, mark, value);
}

const char *lk_scan_numbers(const char *text, char separator, char mark, float *values,
                            size_t count)
{
    for (size_t i = 0; text && i < count; i++) {
        if (*text++ != separator)
            return NULL;
        while (G_UNLIKELY(*text == ' '))
            text++;
        text = scan_number(text, mark, &values[i]);
    }
    return text;
}

/* Appends digits / 10^places. */
static void append_fixed(GString *text, uint64_t digits, int places)
{
    char buffer[32], *end = buffer + sizeof buffer, *start = end;
    for (; digits || places >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--places == 0)
            *--start = '.';
    }
    g_string_append_len(text, start, end - start);
}

void lk_append_number(GString *text, float value)
{
    float magnitude = fabsf(value);
    int exponent = magnitude > 0 ? (int)floor(log10(magnitude)) : 0;
    int places = FLT_DIG - 2 - exponent;
    uint64_t digits;
    do
        digits = (uint64_t)llrint(times_ten_to(magnitude, ++places));
    while ((float)times_ten_to((double)digits, -places) != magnitude);
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;

    if (signbit(value))
        g_string_append_c(text, '-');
    bool plain = places >= 0 && exponent >= -5;
    append_fixed(text, digits, plain ? places : places + exponent);
    if (!plain)
        g_string_append_printf(text, "e%d", exponent);
}
