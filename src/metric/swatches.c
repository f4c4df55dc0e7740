/* A pixel passes for a colour by (1 - (ΔE/R)²)², and not at all from R on. ΔE is CIE94's, with
 * lightness halved so that shade counts for less than hue. With a the share of an image that passes
 * for a colour and s the share wanted,
 *
 *     d² = Σ (√a - √s)²
 *
 * The roots make a little of each colour better than much of one. A trace of the same bell, four
 * times as wide, puts in order the images that have none. */
#include "metric/swatches.h"

#include "kernel/colour.h"
#include "kernel/stencil.h"

enum {
    FULL = 255,  /* of a swatch's weights */
    OCTANTS = 8, /* of a bin, whose centres stand for it */
    SAMPLES = OCTANTS * LK_COLOUR_BINS,
};

constexpr float radius = 18;
constexpr float trace = 0.002F;

static float difference(const float a[3], const float b[3])
{
    float chroma_a = sqrtf(a[1] * a[1] + a[2] * a[2]), chroma_b = sqrtf(b[1] * b[1] + b[2] * b[2]);
    float mean = sqrtf(chroma_a * chroma_b), light = (a[0] - b[0]) / 2, vivid = chroma_a - chroma_b;
    float hue_square = 2 * MAX(chroma_a * chroma_b - a[1] * b[1] - a[2] * b[2], 0);
    float vivid_scale = 1 + 0.048F * mean, hue_scale = 1 + 0.014F * mean;
    return sqrtf(light * light + vivid * vivid / (vivid_scale * vivid_scale) +
                 hue_square / (hue_scale * hue_scale));
}

static void sample_bins(float lab[3][SAMPLES])
{
    uint8_t rgb[SAMPLES][3];
    for (int n = 0; n < SAMPLES; n++)
        for (int c = 2, rest = n / OCTANTS; c >= 0; c--, rest /= LK_SHADES)
            rgb[n][c] = (4 * (rest % LK_SHADES) + 1 + 2 * (n >> c & 1)) * 64 / LK_SHADES;
    lk_colour()->lab((const void *)rgb, SAMPLES, (void *)lab);
}

static float gap_to_bin(const float lab[3], float samples[3][SAMPLES], int bin)
{
    float least = INFINITY;
    for (int n = OCTANTS * bin; n < OCTANTS * (bin + 1); n++)
        least =
            fminf(least, difference(lab, (float[]){samples[0][n], samples[1][n], samples[2][n]}));
    return least;
}

static int16_t bell(float x)
{
    float height = MAX(1 - x * x, 0);
    return (int16_t)lrintf(FULL * height * height);
}

void lk_swatch_mix(const uint8_t rgb[3], lk_swatch *swatch)
{
    float lab[3], samples[3][SAMPLES];
    lk_colour()->lab(rgb, 1, lab);
    sample_bins(samples);
    *swatch = (lk_swatch){};
    for (int bin = 0; bin < LK_COLOUR_BINS; bin++) {
        float gap = bin == lk_colour_bin(rgb) ? 0 : gap_to_bin(lab, samples, bin);
        swatch->near[bin] = bell(gap / radius);
        swatch->akin[bin] = bell(gap / (4 * radius));
    }
}

static size_t code_size([[maybe_unused]] size_t histogram_size)
{
    return LK_SWATCH_ROOM;
}

/* Square roots keep small shares apart in few bits. */
static void encode(lk_descriptor histogram, void *code)
{
    const float *shares = histogram.data;
    for (int bin = 0; bin < LK_COLOUR_BINS; bin++)
        ((int8_t *)code)[bin] = (int8_t)lrintf(INT8_MAX * sqrtf(CLAMP(shares[bin], 0, 1)));
}

static void run(lk_descriptor query, const void *codes, size_t count, float *out)
{
    static const int16_t origin[LK_SWATCH_ROOM];
    const lk_swatch *swatches = query.data;
    lk_byte_rows rows = {codes, count, LK_SWATCH_ROOM, LK_SWATCH_ROOM};
    g_autofree int32_t *near = g_new(int32_t, count), *akin = g_new(int32_t, count);
    memset(out, 0, count * sizeof *out);
    for (const lk_swatch *s = swatches; s < swatches + query.size / sizeof *s; s++) {
        lk_stencil()->gaps(origin, s->near, rows, near);
        lk_stencil()->gaps(origin, s->akin, rows, akin);
        for (size_t r = 0; r < count; r++) {
            float found = ((float)near[r] + trace * (float)akin[r]) / (FULL * INT8_MAX * INT8_MAX);
            float lack = sqrtf(s->share) - sqrtf(found);
            out[r] += s->or_more && lack < 0 ? 0 : lack * lack;
        }
    }
    for (size_t r = 0; r < count; r++)
        out[r] = sqrtf(out[r]);
}

LK_SCREENED_METRIC(swatches, "roots", code_size, encode, run)
