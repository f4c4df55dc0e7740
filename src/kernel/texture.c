#include "kernel/texture.h"

#include "kernel/elementary.h"

/* In turns, for a slope from 0 to 1: an odd polynomial, good to a thousandth of a degree. */
static inline float arctangent(float slope)
{
    float s = slope * slope;
    return slope *
           (0.1591337F + s * (-0.0525689F + s * (0.0286704F + s * (-0.0135493F + s * 0.0033160F))));
}

static void polar(float *restrict xs, float *restrict ys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float x = xs[i], y = ys[i], wide = fabsf(x), tall = fabsf(y);
        float turns =
            arctangent(lk_smaller(wide, tall) / lk_larger(lk_larger(wide, tall), FLT_MIN));
        turns = tall > wide ? 0.25F - turns : turns;
        turns = x < 0 ? 0.5F - turns : turns;
        xs[i] = sqrtf(x * x + y * y);
        ys[i] = y < 0 ? 1 - turns : turns;
    }
}

/* Kernels run over a plane's inner rows as one long row, then clear what that spoiled. */
static void clear_border(void *plane, size_t side, size_t size)
{
    char *bytes = plane;
    memset(bytes, 0, (side + 1) * size);
    for (size_t y = 2; y < side - 1; y++)
        memset(bytes + (y * side - 1) * size, 0, 2 * size);
    memset(bytes + ((side - 1) * side - 1) * size, 0, (side + 1) * size);
}

/* Of two equal neighbours, the first in the plane wins. */
static inline int is_peak(const float *at, ptrdiff_t step)
{
    return (*at > at[-step]) & (*at >= at[step]);
}

static void peaks(const float *restrict length, const float *restrict direction, size_t side,
                  float *restrict out)
{
    ptrdiff_t down = (ptrdiff_t)side;
    for (size_t i = side + 1; i < (side - 1) * side - 1; i++) {
        const float *at = length + i;
        int axis = (int)(8 * direction[i] + 0.5F) & 3;
        int peak = ((axis == 0) & is_peak(at, 1)) | ((axis == 1) & is_peak(at, down + 1)) |
                   ((axis == 2) & is_peak(at, down)) | ((axis == 3) & is_peak(at, down - 1));
        out[i] = peak ? *at : 0;
    }
    clear_border(out, side, sizeof *out);
}

/* (e + io)(e' ± io') = ee' ∓ oo' + i(oe' ± eo') */
static void magnitudes(float *planes, size_t area)
{
    float *restrict ee = planes, *restrict eo = ee + area;
    const float *restrict oe = eo + area, *restrict oo = oe + area;
    for (size_t i = 0; i < area; i++) {
        float real = ee[i] - oo[i], imaginary = oe[i] + eo[i];
        float mirror_real = ee[i] + oo[i], mirror_imaginary = oe[i] - eo[i];
        ee[i] = sqrtf(real * real + imaginary * imaginary);
        eo[i] = sqrtf(mirror_real * mirror_real + mirror_imaginary * mirror_imaginary);
    }
}

static void patterns(const float *restrict plane, size_t side, float margin, uint8_t *restrict out)
{
    ptrdiff_t down = (ptrdiff_t)side;
    const ptrdiff_t ring[8] = {-down - 1, -down, -down + 1, 1, down + 1, down, down - 1, -1};
    for (size_t i = side + 1; i < (side - 1) * side - 1; i++) {
        const float *at = plane + i;
        int bits = 0;
        for (int n = 0; n < 8; n++)
            bits |= at[ring[n]] > *at + margin ? 1 << n : 0;
        out[i] = (uint8_t)bits;
    }
    clear_border(out, side, sizeof *out);
}

static void add_matches(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] += a[i] == b[i];
}

static void add_pairs(const uint8_t *labels, size_t count, size_t step, uint8_t *out)
{
    add_matches(labels, labels + step, count - step, out);
    add_matches(labels, labels + step, count - step, out + step);
}

static void matches(const uint8_t *labels, size_t side, size_t distance, uint8_t *out)
{
    memset(out, 0, side * side);
    add_pairs(labels, side * side, distance * side, out);
    for (size_t y = 0; y < side; y++)
        add_pairs(labels + y * side, side, distance, out + y * side);
}

LK_DEFINE_KERNELS(texture) = {
    .polar = polar,
    .peaks = peaks,
    .magnitudes = magnitudes,
    .patterns = patterns,
    .matches = matches,
};
