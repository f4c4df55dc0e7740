/* What is said in a window of sound, with little of who says it: 13 mel-frequency cepstral
 * coefficients of the telephone band every 20 ms, each less its mean over the second around it.
 * That mean holds the voice and the microphone, and being local, it is much the same for a word
 * alone as for the word in a long recording.
 *
 * Syllables move both loudness and timbre a few times a second, and music mostly does not (Scheirer
 * and Slaney). A window of a longer recording that lacks this gets no descriptor. */
#include "feature/canvas.h"
#include "feature/methods.h"
#include "kernel/elementary.h"
#include "media/spectrogram.h"
#include "metric/warping.h"

enum {
    FIRST_BAND = 1,
    BANDS = 29,                       /* up to about 3.9 kHz */
    REACH = LK_UTTERANCE_RATE / 2,    /* of the local mean, in frames each way */
    SYLLABLE = LK_UTTERANCE_RATE / 4, /* likewise */
    TIMBRE_COEFFICIENTS = 3,
};
static_assert(LK_FRAME_RATE == 2 * LK_UTTERANCE_RATE && LK_WINDOW_FRAMES == 2 * LK_WARP_FRAMES);

/* Below the peak, as ratios of power. */
constexpr float voiced = 3e-3F;
constexpr float noise_floor = 1e-4F;
constexpr float least_liveliness = 1.6F;
constexpr float steps_a_unit = 6;

typedef struct {
    lk_frame_row power[BANDS], energies, cepstra[LK_CEPSTRA];
    lk_frame_row counted; /* 1 for a frame that is loud enough, else almost 0 */
    lk_frame_row ones;
    size_t frames;
    float peak;
} analysis;

/* Pairs the frames, and lifts the higher bands, in which voices are weak. */
static void analyse(const lk_spectrogram *s, analysis *a)
{
    memset(a->power, 0, sizeof a->power);
    a->frames = (s->frames + 1) / 2;
    for (int b = 0; b < BANDS; b++) {
        const float *band = s->power[FIRST_BAND + b];
        float lift = 1 + (float)b / 4;
        for (size_t f = 0; f < a->frames; f++)
            a->power[b][f] = lift * lift * (band[2 * f] + band[MIN(2 * f + 1, s->frames - 1)]);
    }
    a->peak = lk_energies(a->power, BANDS, a->frames, a->energies);
    lk_cepstra(a->power, BANDS, a->frames, noise_floor * a->peak, a->cepstra);
    for (size_t f = 0; f < a->frames; f++) {
        a->counted[f] = a->energies[f] > voiced * a->peak ? 1 : 1e-3F;
        a->ones[f] = 1;
    }
}

/* The weighted mean of the values within `reach` frames of each. */
static void smooth(const float *values, const float *weights, size_t frames, size_t reach,
                   float *out)
{
    double sum = 0, weight = 0;
    for (size_t f = 0; f < frames + reach; f++) {
        if (f < frames) {
            sum += (double)weights[f] * values[f];
            weight += weights[f];
        }
        if (f > 2 * reach) {
            sum -= (double)weights[f - 2 * reach - 1] * values[f - 2 * reach - 1];
            weight -= weights[f - 2 * reach - 1];
        }
        if (f >= reach)
            out[f - reach] = (float)(sum / weight);
    }
}

/* The mean square, over the frames that count, of what moves at the pace of syllables. */
static float unrest(const analysis *a, const float *values)
{
    lk_frame_row quick = {}, slow = {};
    smooth(values, a->ones, a->frames, 1, quick);
    smooth(values, a->ones, a->frames, SYLLABLE, slow);
    float sum = 0, count = 0;
    for (size_t f = 0; f < a->frames; f++) {
        sum += a->counted[f] * (quick[f] - slow[f]) * (quick[f] - slow[f]);
        count += a->counted[f];
    }
    return sum / count;
}

static bool is_lively(const analysis *a)
{
    lk_frame_row levels;
    for (size_t f = 0; f < a->frames; f++)
        levels[f] = lk_log(a->energies[f] / a->peak + noise_floor);
    float timbre = 0;
    for (int k = 1; k <= TIMBRE_COEFFICIENTS; k++)
        timbre += unrest(a, a->cepstra[k]);
    return sqrtf(timbre * unrest(a, levels)) >= least_liveliness;
}

static size_t describe(lk_canvas *canvas, void *out)
{
    const lk_spectrogram *s = lk_canvas_body(canvas);
    analysis *a = lk_canvas_scratch(canvas, sizeof *a);
    analyse(s, a);
    size_t first = 0, end = a->frames;
    while (first < end && a->counted[first] < 1)
        first++;
    while (first < end && a->counted[end - 1] < 1)
        end--;
    if (first == end || !(s->whole || is_lively(a)))
        return 0;

    lk_utterance *utterance = out;
    utterance->lead = (uint8_t)first;
    int8_t *next = utterance->cepstra;
    for (int k = 0; k < LK_CEPSTRA; k++) {
        lk_frame_row means = {};
        smooth(a->cepstra[k], a->counted, a->frames, REACH, means);
        float scale = steps_a_unit * sqrtf((float)k + 1); /* higher coefficients vary less */
        for (size_t f = first; f < end; f++)
            *next++ = (int8_t)lrintf(CLAMP(scale * (a->cepstra[k][f] - means[f]), -127, 127));
    }
    return offsetof(lk_utterance, cepstra) + LK_CEPSTRA * (end - first);
}

const lk_method lk_method_speech = {
    .choice = {"speech", "where a spoken word or phrase is said, by anyone"},
    .version = 1,
    .kind = LK_KIND_SOUND,
    .traits = LK_UTTERANCE,
    .metric = "warping",
    .size = sizeof(lk_utterance),
    .describe = describe,
};
