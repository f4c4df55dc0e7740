/* A decimal is an integer times a power of ten. With at most 15 digits and a power up to 22 both
 * are exact as doubles, so one division or product rounds as strtod does (Clinger's fast path).
 * Past that the double may be a few units out in its last place. That is 29 bits below a float's,
 * so it matters only halfway between two floats, and strtod decides those rare cases. */
#include "vectors/number.h"

#include "base/inline.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

enum {
    EXACT_POWER = 22,
    LARGEST_EXPONENT = 9999,
};

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const double signs[] = {1, -1};

LK_INLINE double times_ten_to(double value, int power)
{
    for (; power > EXACT_POWER; power -= EXACT_POWER)
        value *= powers[EXACT_POWER];
    for (; power < -EXACT_POWER; power += EXACT_POWER)
        value /= powers[EXACT_POWER];
    return power <= 0 ? value / powers[-power] : value * powers[power];
}

/* Eight bytes, the first lowest. */
LK_INLINE uint64_t load(const char *p)
{
    uint64_t bytes;
    memcpy(&bytes, p, sizeof bytes);
    return GUINT64_FROM_LE(bytes);
}

/* The top bit of the first byte that is over 9, and perhaps of later ones. */
LK_INLINE uint64_t non_digits(uint64_t bytes)
{
    return (bytes | (bytes + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

/* Joins eight digits into pairs, then fours, then one number. */
LK_INLINE double value_of(uint64_t digits)
{
    digits = (digits * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * (100 << 16 | 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
}

/* Appends the run of digits at `p` to `*digits`, eight bytes at a time, so that the length of the
 * run is no branch to predict. */
LK_INLINE const char *scan_digits(const char *p, double *digits)
{
    for (;; p += 8) {
        uint64_t bytes = load(p) ^ EACH_BYTE('0'), others = non_digits(bytes);
        int count = others ? __builtin_ctzll(others) / 8 : 8, spare = 32 - 4 * count;
        *digits = *digits * powers[count] + value_of(bytes << spare << spare);
        if (others)
            return p + count;
    }
}

static const char *scan_exponent(const char *p, int *power)
{
    int sign = *p == '-' ? -1 : 1, exponent = 0;
    p += *p == '-' || *p == '+';
    if (!g_ascii_isdigit(*p))
        return nullptr;
    for (; g_ascii_isdigit(*p); p++)
        exponent = MIN(10 * exponent + *p - '0', LARGEST_EXPONENT);
    *power += sign * exponent;
    return p;
}

LK_INLINE bool is_near_halfway(double value)
{
    const uint64_t half = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1), margin = 256;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits + margin - half) & (2 * half - 1)) < 2 * margin;
}

static double read_slowly(const char *text, const char *end)
{
    g_autofree char *copy = g_strndup(text, (size_t)(end - text));
    return g_ascii_strtod(g_strdelimit(copy, ",", '.'), nullptr);
}

LK_INLINE const char *scan_number(const char *text, char mark, float *value)
{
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
        return nullptr;
    if (*p == 'e' || *p == 'E')
        p = scan_exponent(p + 1, &power);
    double magnitude = times_ten_to(digits, power);
    if (G_UNLIKELY(p && (is_near_halfway(magnitude) || isinf(digits))))
        magnitude = read_slowly(first, p);
    *value = (float)(signs[negative] * magnitude);
    return p;
}

const char *lk_scan_number(const char *text, char mark, float *value)
{
    return scan_number(text, mark, value);
}

/* A bit for each of the 64 bytes at `p`, of which `length` may be read, that is `c`. */
LK_INLINE uint64_t find_all(const char *p, size_t length, char c)
{
    uint64_t found = 0;
    for (size_t at = 0; at < 64 && at < length; at += 8) {
        uint64_t bytes = load(p + at) ^ EACH_BYTE((uint8_t)c);
        uint64_t zero = ~(((bytes & EACH_BYTE(0x7F)) + EACH_BYTE(0x7F)) | bytes) & EACH_BYTE(0x80);
        found |= (zero >> 7) * UINT64_C(0x0102040810204080) >> 56 << at;
    }
    return length < 64 ? found & ((UINT64_C(1) << length) - 1) : found;
}

/* The commonest kind of number has up to eight digits and a point, and is read as one word. */
LK_INLINE bool scan_short(const char *text, const char *end, char mark, float *value)
{
    bool negative = *text == '-';
    text += negative;
    uint64_t bytes = load(text) ^ EACH_BYTE('0'), others = non_digits(bytes);
    size_t count = (size_t)(end - text) - 1,
           whole = (size_t)__builtin_ctzll(others | 1ULL << 63) / 8;
    if (count - 1 >= 8 || whole > count || text[whole] != mark)
        return false;
    uint64_t before = (UINT64_C(1) << 8 * whole) - 1;
    bytes = ((bytes & before) | ((load(text + 1) ^ EACH_BYTE('0')) & ~before)) << (64 - 8 * count);
    *value = (float)(value_of(bytes) / powers[count - whole] * signs[negative]);
    return !non_digits(bytes);
}

LK_INLINE bool scan_field(const char *text, const char *end, char mark, float *value)
{
    if (G_LIKELY(scan_short(text, end, mark, value)))
        return true;
    while (*text == ' ' && text < end)
        text++;
    return scan_number(text, mark, value) == end;
}

/* Finding the separators first means that no number has to wait for the one before it. */
bool lk_scan_numbers(const char *text, size_t length, char separator, char mark, float *values,
                     size_t count)
{
    const char *field = text;
    const float *last = values + count - 1;
    for (size_t at = 0; at < length; at += 64)
        for (uint64_t ends = find_all(text + at, length - at, separator); ends; ends &= ends - 1) {
            const char *end = text + at + __builtin_ctzll(ends);
            bool padding = end == field && separator == ' ';
            if (!padding && (values == last || !scan_field(field, end, mark, values++)))
                return false;
            field = end + 1;
        }
    return values == last && scan_field(field, text + length, mark, values);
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
    double back;
    do {
        digits = (uint64_t)llrint(times_ten_to(magnitude, ++places));
        back = times_ten_to((double)digits, -places);
    } while ((float)back != magnitude || (back != magnitude && is_near_halfway(back)));
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;

    if (signbit(value))
        g_string_append_c(text, '-');
    bool plain = places >= 0 && exponent >= -5;
    append_fixed(text, digits, plain ? places : places + exponent);
    if (!plain)
        g_string_append_printf(text, "e%d", exponent);
}
