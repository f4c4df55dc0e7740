/* The coarse end of a Daubechies wavelet transform.
 * The 128x128 image is taken on three opponent axes,
 *
 *   (R + G + B) / 3      (R + 1 - B) / 2      (R + 2 (1 - G) + B) / 4
 *
 * and each is transformed with the 8-tap filters, wrapping at the edges. An axis gives the 16x16
 * corner after four levels, the 8x8 corner after five, and the deviation of the fourth level's low
 * band. The deviation of the intensity makes 3 (256 + 64 + 1) + 1 = 964 values.
 *
 * The first three levels keep their low band alone. They are linear, so they run on the interleaved
 * pixels, and the axes are formed from the 16x16 that is left. */
#include "feature/methods.h"
#include "feature/planes.h"

#include <math.h>

enum {
    TAPS = 8,
    FINE = LK_SIDE / 8,
    COARSE = FINE / 2,
};

typedef struct {
    struct {
        float fine[FINE * FINE], coarse[COARSE * COARSE], deviation;
    } axis[3];
    float contrast;
} descriptor;

/* Colour differences are small beside those of intensity, and details move with the smallest shift
 * of the camera, so plain L2 needs the first raised and the second lowered. */
static const float axis_weights[3] = {1, 3, 4};
constexpr float detail_weight = 0.25F;
constexpr float deviation_weight = 20;

static const float low_pass[TAPS] = {0.230377813F,  0.714846571F, 0.630880768F, -0.027983769F,
                                     -0.187034812F, 0.030841382F, 0.032883012F, -0.010597402F};
static const float high_pass[TAPS] = {-0.010597402F, -0.032883012F, 0.030841382F, 0.187034812F,
                                      -0.027983769F, -0.630880768F, 0.714846571F, -0.230377813F};

/* Filters down the columns and keeps every other row. `height` is a power of two. */
static void halve(const float *in, size_t height, size_t width, const float *taps,
                  float *restrict out)
{
    for (size_t y = 0; y < height; y += 2, out += width)
        for (size_t x = 0; x < width; x++) {
            float sum = 0;
            for (size_t t = 0; t < TAPS; t++)
                sum += taps[t] * in[((y + t - 1) & (height - 1)) * width + x];
            out[x] = sum;
        }
}

static void transpose(const float *in, size_t height, size_t width, float *restrict out)
{
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            out[x * height + y] = in[y * width + x];
}

/* Three levels of low band down the columns of `rows`, which are spoilt, then a transposition. */
static void shrink(float *rows, size_t width, float *out)
{
    halve(rows, LK_SIDE, width, low_pass, out);
    halve(out, LK_SIDE / 2, width, low_pass, rows);
    halve(rows, LK_SIDE / 4, width, low_pass, rows + FINE * 2 * width);
    transpose(rows + FINE * 2 * width, FINE, width, out);
}

/* One whole level, in place: the low band goes to the top left. */
static void transform(float *square, size_t side)
{
    float bands[FINE * FINE];
    for (int pass = 0; pass < 2; pass++) {
        halve(square, side, side, low_pass, bands);
        halve(square, side, side, high_pass, bands + side * side / 2);
        transpose(bands, side, side, square);
    }
}

static void weigh(float *square, size_t side, float weight)
{
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++)
            square[y * side + x] *= MAX(x, y) < side / 2 ? weight : weight * detail_weight;
}

static float deviation(double sum, double squares, double count)
{
    return (float)(sqrt(fmax(0, count * squares - sum * sum)) / count);
}

static float intensity_deviation(const uint8_t *rgb)
{
    uint64_t sum = 0, squares = 0;
    for (size_t i = 0; i < LK_AREA; i++, rgb += 3) {
        uint64_t intensity = rgb[0] + rgb[1] + rgb[2];
        sum += intensity;
        squares += intensity * intensity;
    }
    return deviation((double)sum, (double)squares, LK_AREA) / (3 * UINT8_MAX);
}

/* Copies out the low band of `fine`, and returns its deviation. */
static float take_low_band(const float *fine, float *band)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < (size_t)COARSE * COARSE; i++) {
        band[i] = fine[i / COARSE * FINE + i % COARSE];
        sum += band[i];
        squares += (double)band[i] * band[i];
    }
    return deviation(sum, squares, COARSE * COARSE);
}

/* Sets each axis's `fine` to its low band after three levels, in which white is 8. */
static void form_axes(const uint8_t *rgb, float (*work)[3 * LK_AREA], descriptor *d)
{
    for (size_t i = 0; i < G_N_ELEMENTS(*work); i++)
        work[0][i] = (float)rgb[i] * (1.0F / UINT8_MAX);
    shrink(work[0], (size_t)3 * LK_SIDE, work[1]);
    shrink(work[1], (size_t)3 * FINE, work[0]);
    const float *red = work[0], *green = red + FINE * FINE, *blue = green + FINE * FINE, white = 8;
    for (size_t i = 0; i < (size_t)FINE * FINE; i++) {
        d->axis[0].fine[i] = (red[i] + green[i] + blue[i]) / 3;
        d->axis[1].fine[i] = (red[i] + white - blue[i]) / 2;
        d->axis[2].fine[i] = (red[i] + 2 * (white - green[i]) + blue[i]) / 4;
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    descriptor *d = out;
    const uint8_t *rgb = lk_canvas_rgb(canvas);
    form_axes(rgb, lk_canvas_scratch(canvas, 2 * sizeof(lk_colours)), d);
    for (int a = 0; a < 3; a++) {
        float *fine = d->axis[a].fine, *coarse = d->axis[a].coarse;
        transform(fine, FINE);
        d->axis[a].deviation = take_low_band(fine, coarse) * axis_weights[a] * deviation_weight;
        transform(coarse, COARSE);
        weigh(fine, FINE, axis_weights[a]);
        weigh(coarse, COARSE, axis_weights[a]);
    }
    /* A low band is 16 times as large as the pixels it stands for. */
    d->contrast = intensity_deviation(rgb) * 16 * deviation_weight;
    return sizeof *d;
}

const lk_method lk_method_wavelet = {
    .choice = {"wavelet", "the coarse layout of light and colour"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l2",
    .size = sizeof(descriptor),
    .describe = describe,
};
