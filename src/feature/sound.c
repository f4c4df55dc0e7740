/* What a window of sound is like, however loud it is. Over the frames within 40 dB of its peak,
 * each of 13 mel-frequency cepstral coefficients gives its mean (the timbre; not for the first,
 * which is the level), and the logarithms of its deviation and of its change from frame to frame.
 * The rest is the course of the loudness: its spectrum in octaves from 0.2 to 25 Hz (McKinney and
 * Breebaart's modulation features), how far it moves in 20 to 640 ms, and the share of frames that
 * count. */
#include "feature/canvas.h"
#include "feature/methods.h"
#include "kernel/elementary.h"
#include "media/spectrogram.h"

enum {
    OCTAVES = 7,
    LAGS = 6,
};

typedef struct {
    float means[LK_CEPSTRA - 1], deviations[LK_CEPSTRA], changes[LK_CEPSTRA];
    float modulation[OCTAVES], movement[LAGS], share;
} descriptor;

/* Below the peak, as ratios of power. */
constexpr float audible = 1e-4F;
constexpr float noise_floor = 1e-8F;

typedef struct {
    lk_frame_row energies, cepstra[LK_CEPSTRA], octaves[OCTAVES];
    size_t frames;
    float peak;
} analysis;

static float log_root(float mean_square, float least)
{
    return lk_log(sqrtf(lk_larger(mean_square, 0)) + least);
}

/* The factors make the parts count about equally. */
static void describe_cepstra(const analysis *a, descriptor *d)
{
    float sums[LK_CEPSTRA] = {}, squares[LK_CEPSTRA] = {}, steps[LK_CEPSTRA] = {}, count = 0;
    size_t first = 0;
    while (first + 1 < a->frames && a->energies[first] < audible * a->peak)
        first++;
    for (size_t f = first; f < a->frames; f++) {
        if (f > first && a->energies[f] < audible * a->peak)
            continue;
        count++;
        for (int k = 0; k < LK_CEPSTRA; k++) {
            const float *c = a->cepstra[k];
            float value = c[f] - c[first], step = c[f] - c[f ? f - 1 : 0];
            sums[k] += value;
            squares[k] += value * value;
            steps[k] += step * step;
        }
    }
    for (int k = 0; k < LK_CEPSTRA; k++) {
        float mean = sums[k] / count;
        if (k)
            d->means[k - 1] = 0.15F * sqrtf((float)k) * (mean + a->cepstra[k][first]);
        d->deviations[k] = 2 * log_root(squares[k] / count - mean * mean, 0.05F);
        d->changes[k] = 3 * log_root(steps[k] / count, 0.05F);
    }
    d->share = 4 * count / (float)a->frames;
}

static void *make_octave_analyser(void *space)
{
    lk_analyser *a = space;
    lk_analyser_start(a, LK_WINDOW_FRAMES);
    a->band_count = OCTAVES;
    for (int b = 0; b < OCTAVES; b++) {
        a->bands[b].first = b ? 3 << (b - 1) : 1;
        a->bands[b].end = MIN(3 << b, LK_FFT_BINS / 2);
        for (int k = a->bands[b].first; k < a->bands[b].end; k++)
            a->weights[b][k] = 1;
    }
    return a;
}

static void describe_modulation(analysis *a, descriptor *d)
{
    static GOnce once = G_ONCE_INIT;
    static lk_analyser analyser;
    lk_frame_row envelope = {};
    float sum = 0;
    for (size_t f = 0; f < a->frames; f++)
        sum += envelope[f] = sqrtf(a->energies[f] + noise_floor * a->peak);
    for (size_t f = 0; f < a->frames; f++)
        envelope[f] = envelope[f] / sum - 1 / (float)a->frames;
    lk_spectrum()->bands(g_once(&once, make_octave_analyser, &analyser), envelope, 0, a->octaves,
                         0);
    for (int b = 0; b < OCTAVES; b++)
        d->modulation[b] = lk_log(a->octaves[b][0] + 1e-4F) / 2;
}

static void describe_movement(const analysis *a, descriptor *d)
{
    lk_frame_row levels;
    for (size_t f = 0; f < a->frames; f++)
        levels[f] = lk_log(a->energies[f] / a->peak + audible);
    for (int n = 0; n < LAGS; n++) {
        size_t lag = MIN((size_t)2 << n, a->frames / 2);
        float sum = 0;
        for (size_t f = lag; f < a->frames; f++)
            sum += (levels[f] - levels[f - lag]) * (levels[f] - levels[f - lag]);
        d->movement[n] = log_root(sum / (float)(a->frames - lag), 0.02F);
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    const lk_spectrogram *s = lk_canvas_body(canvas);
    analysis *a = lk_canvas_scratch(canvas, sizeof *a);
    a->frames = s->frames;
    a->peak = lk_energies(s->power, LK_MEL_BANDS, s->frames, a->energies);
    lk_cepstra(s->power, LK_MEL_BANDS, s->frames, noise_floor * a->peak, a->cepstra);
    describe_cepstra(a, out);
    describe_modulation(a, out);
    describe_movement(a, out);
    return sizeof(descriptor);
}

const lk_method lk_method_sound = {
    .choice = {"sound", "what a recording sounds like: timbre and rhythm"},
    .version = 1,
    .kind = LK_KIND_SOUND,
    .traits = LK_VECTOR,
    .metric = "l1",
    .size = sizeof(descriptor),
    .describe = describe,
};
