/* Seventeen significant digits tell any two doubles apart. A double is m / 2^s with m below 2^53,
 * so its digits to p decimal places are round(m 10^p / 2^s), and for p up to 22 that product fits
 * 128 bits. This covers nearly every distance and score; printf, which needs long arithmetic to
 * cover the rest, would be most of the cost of a large batch. */
#include "decimal.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

constexpr double SMALLEST = 1e-5;
constexpr double LARGEST = 1e15;

static uint64_t digits_of(double magnitude, int places)
{
    int exponent = 0;
    __uint128_t scaled = (uint64_t)ldexp(frexp(magnitude, &exponent), DBL_MANT_DIG);
    for (int n = 0; n < places; n++)
        scaled *= 10;
    __uint128_t halves = scaled >> (DBL_MANT_DIG - exponent - 1);
    return (uint64_t)((halves + 1) / 2);
}

static void append_fixed(GString *text, uint64_t digits, int places)
{
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    char *end = buffer + sizeof buffer, *start = end;
    for (; digits || places >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--places == 0)
            *--start = '.';
    }
    g_string_append_len(text, start, end - start);
}

void lk_append_decimal(GString *text, double value)
{
    double magnitude = fabs(value);
    if (value < 0)
        g_string_append_c(text, '-');
    if (magnitude >= SMALLEST && magnitude < LARGEST) {
        int places = DBL_DECIMAL_DIG - 1 - (int)floor(log10(magnitude));
        append_fixed(text, digits_of(magnitude, places), places);
    } else {
        char buffer[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, g_ascii_dtostr(buffer, sizeof buffer, magnitude));
    }
}
