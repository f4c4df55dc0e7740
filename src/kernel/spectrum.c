/* The N real samples of a frame are taken as N/2 complex ones, z(n) = x(2n) + i x(2n + 1), whose
 * transform Z comes from Cooley and Tukey's radix-2 butterflies. With Z' the conjugate of
 * Z(N/2 - k), the frame's own transform is
 *
 *     X(k) = (Z(k) + Z') / 2 - i exp(-2 pi i k / N) (Z(k) - Z') / 2 */
#include "kernel/spectrum.h"

#include "kernel/elementary.h"

#define EACH_LANE(f) _Pragma("GCC unroll 1") for (int f = 0; f < LK_LANES; f++)

enum {
    HALF = LK_FFT_BINS
};

typedef struct {
    float re[LK_LANES], im[LK_LANES];
} complex_lanes;

static unsigned reverse_byte(unsigned n)
{
    n = (n & 0x0f) << 4 | n >> 4;
    n = (n & 0x33) << 2 | (n >> 2 & 0x33);
    return (n & 0x55) << 1 | (n >> 1 & 0x55);
}
static_assert(HALF == 256, "an index is one byte");

static void gather(const lk_analyser *a, const float *samples, size_t hop, complex_lanes *z)
{
    for (size_t n = 0; n < HALF; n++) {
        complex_lanes value = {};
        if (2 * n < (size_t)a->length)
            for (size_t f = 0; f < LK_LANES; f++) {
                value.re[f] = samples[f * hop + 2 * n] * a->taper[2 * n];
                value.im[f] = samples[f * hop + 2 * n + 1] * a->taper[2 * n + 1];
            }
        z[reverse_byte((unsigned)n)] = value;
    }
}

static inline void butterfly(complex_lanes *restrict low, complex_lanes *restrict high, float c,
                             float s)
{
    EACH_LANE (f) {
        float re = c * high->re[f] + s * high->im[f], im = c * high->im[f] - s * high->re[f];
        high->re[f] = low->re[f] - re;
        high->im[f] = low->im[f] - im;
        low->re[f] += re;
        low->im[f] += im;
    }
}

static void transform(const lk_analyser *a, complex_lanes *z)
{
    for (size_t span = 1, turn = HALF; span < HALF; span *= 2, turn /= 2)
        for (complex_lanes *group = z; group < z + HALF; group += 2 * span)
            for (size_t k = 0; k < span; k++)
                butterfly(group + k, group + k + span, a->cosine[k * turn], a->sine[k * turn]);
}

static inline void untangle(const complex_lanes *z, const complex_lanes *mirror, float c, float s,
                            float *restrict power)
{
    EACH_LANE (f) {
        float odd_re = z->im[f] + mirror->im[f], odd_im = mirror->re[f] - z->re[f];
        float re = z->re[f] + mirror->re[f] + (c * odd_re + s * odd_im);
        float im = z->im[f] - mirror->im[f] + (c * odd_im - s * odd_re);
        power[f] = (re * re + im * im) / 4;
    }
}

static void bands(const lk_analyser *a, const float *samples, size_t hop, lk_frame_row *out,
                  size_t column)
{
    alignas(64) complex_lanes z[HALF];
    alignas(64) float power[HALF][LK_LANES];
    gather(a, samples, hop, z);
    transform(a, z);
    for (size_t k = 0; k < HALF; k++)
        untangle(&z[k], &z[(HALF - k) % HALF], a->cosine[k], a->sine[k], power[k]);
    for (int b = 0; b < a->band_count; b++) {
        float sum[LK_LANES] = {};
        for (int k = a->bands[b].first; k < a->bands[b].end; k++)
            EACH_LANE (f)
                sum[f] += a->weights[b][k] * power[k][f];
        memcpy(&out[b][column], sum, sizeof sum);
    }
}

static void cepstra(const lk_frame_row *power, int count, size_t frames, float floor,
                    const float (*basis)[LK_MOST_BANDS], lk_frame_row *out)
{
    for (size_t at = 0; at < frames; at += LK_LANES) {
        float sums[LK_CEPSTRA][LK_LANES] = {}, level[LK_LANES];
        for (int b = 0; b < count; b++) {
            EACH_LANE (f)
                level[f] = lk_log(power[b][at + f] + floor);
            for (int k = 0; k < LK_CEPSTRA; k++)
                EACH_LANE (f)
                    sums[k][f] += basis[k][b] * level[f];
        }
        for (int k = 0; k < LK_CEPSTRA; k++)
            memcpy(&out[k][at], sums[k], sizeof sums[k]);
    }
}

LK_DEFINE_KERNELS(spectrum) = {.bands = bands, .cepstra = cepstra};
