/* Subsequence dynamic time warping (see kernel/warp.c), at two resolutions. The fine cost compares
 * cepstra and their slopes every 20 ms. The coarse one compares means of three frames without
 * slopes, for an eighteenth of the work, and is usually a little lower. The distance is
 *
 *     max(fine, 0.8 coarse)
 *
 * so that the coarse cost is a bound by definition, and screening by it changes no result.
 *
 * Windows overlap by half. Only the first half of the query's is used, as that much is sure to lie
 * whole in one of a recording's; the query's next window starts with the other half. */
#include "metric/warping.h"

#include <glib.h>
#include <math.h>

enum {
    QUERY_FRAMES = LK_WARP_FRAMES / 2,
    COARSENESS = 3,
    COARSE_FRAMES = LK_WARP_FRAMES / COARSENESS,
};

constexpr float penalty = 0.05F;
constexpr float coarse_share = 0.8F;

typedef struct {
    uint8_t frames;
    int8_t cepstra[LK_CEPSTRA][COARSE_FRAMES];
} outline;

static size_t frames_in(lk_descriptor utterance)
{
    return utterance.size ? MIN((utterance.size - 1) / LK_CEPSTRA, LK_WARP_FRAMES) : 0;
}

static size_t code_size([[maybe_unused]] size_t descriptor_size)
{
    return sizeof(outline);
}

static void encode(lk_descriptor descriptor, void *code)
{
    const lk_utterance *utterance = descriptor.data;
    size_t frames = frames_in(descriptor), span = MIN(frames, COARSENESS);
    outline *o = code;
    *o = (outline){.frames = frames ? (uint8_t)(frames / span) : 0};
    for (size_t k = 0; k < LK_CEPSTRA; k++)
        for (size_t f = 0; f < o->frames; f++) {
            const int8_t *values = utterance->cepstra + k * frames + f * span;
            o->cepstra[k][f] = (int8_t)((values[0] + values[span / 2] + values[span - 1]) / 3);
        }
}

static bool trace_outline(const outline *o, size_t most, lk_trajectory *out)
{
    if (o->frames)
        lk_warp()->trace((const int8_t *)o->cepstra, COARSE_FRAMES, MIN(o->frames, most), false,
                         out);
    return o->frames;
}

static void screen(lk_descriptor query, const void *codes, size_t count, float *out)
{
    outline code;
    lk_trajectory asked, row;
    encode(query, &code);
    bool any = trace_outline(&code, QUERY_FRAMES / COARSENESS, &asked);
    for (size_t r = 0; r < count; r++)
        out[r] = any && trace_outline((const outline *)codes + r, COARSE_FRAMES, &row)
                     ? coarse_share * lk_warp()->align(&asked, &row, penalty).cost
                     : NAN;
}

static bool trace_finely(lk_descriptor descriptor, size_t most, lk_trajectory *out)
{
    const lk_utterance *utterance = descriptor.data;
    size_t frames = frames_in(descriptor);
    if (frames)
        lk_warp()->trace(utterance->cepstra, frames, MIN(frames, most), true, out);
    return frames;
}

static lk_alignment align_finely(lk_descriptor query, lk_descriptor row)
{
    lk_trajectory asked, within;
    return trace_finely(query, QUERY_FRAMES, &asked) && trace_finely(row, LK_WARP_FRAMES, &within)
               ? lk_warp()->align(&asked, &within, penalty)
               : (lk_alignment){NAN, 0};
}

static void measure(lk_descriptor query, const void *rows, size_t size, size_t count, float *out)
{
    for (size_t r = 0; r < count; r++) {
        lk_descriptor row = {(const char *)rows + r * size, size};
        outline code;
        encode(row, &code);
        screen(query, &code, 1, &out[r]);
        out[r] = fmaxf(out[r], align_finely(query, row).cost);
    }
}

static float locate(lk_descriptor query, lk_descriptor row)
{
    const lk_utterance *utterance = row.data;
    return (float)(utterance->lead + align_finely(query, row).start) / LK_UTTERANCE_RATE;
}

/* NaN if either descriptor is empty. */
const lk_metric lk_metric_warping = {
    .choice = {"warping", "for speech: the best fit of the query, stretched in time"},
    .needs = LK_UTTERANCE,
    .measure = measure,
    .bound = &(const lk_screen){&(const lk_coding){"warping", 1, code_size, encode}, screen},
    .locate = locate,
};
