/* People recall where a picture is lighter or redder better than they recall its colours, and put
 * things only roughly in their place:
 *
 *     d = √painted · (1 - max over poses of pattern · pattern') + rms(tint - tint') / 100
 *
 * `painted` is the share of the canvas that has paint, and the mean is over that part alone. */
#include "metric/painting.h"

#include "kernel/stencil.h"
#include "metric/screened.h"

enum {
    PATTERN_ROOM = LK_PADDED(LK_PATTERN_SIZE),
    CODE_SIZE = PATTERN_ROOM + LK_TINT_ROOM,
};

static size_t code_size([[maybe_unused]] size_t layout_size)
{
    return CODE_SIZE;
}

static void encode(lk_descriptor descriptor, void *code)
{
    const lk_colour_layout *layout = descriptor.data;
    lk_round_to_steps(layout->pattern, LK_PATTERN_SIZE, code);
    lk_round_to_steps(layout->tints, LK_TINT_SIZE, (int8_t *)code + PATTERN_ROOM);
}

static void run(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const lk_painting *painting = query.data;
    const int8_t *bytes = codes;
    alignas(64) int16_t patterns[LK_POSES][PATTERN_ROOM] = {};
    for (int pose = 0; pose < LK_POSES; pose++)
        memcpy(patterns[pose], painting->patterns[pose], sizeof painting->patterns[pose]);

    g_autofree int32_t *fits = g_new(int32_t, count), *gaps = g_new(int32_t, count);
    lk_stencil()->best(patterns[0], LK_POSES, (lk_byte_rows){bytes, count, PATTERN_ROOM, CODE_SIZE},
                       fits);
    lk_stencil()->gaps(painting->tints, painting->weights,
                       (lk_byte_rows){bytes + PATTERN_ROOM, count, LK_TINT_ROOM, CODE_SIZE}, gaps);
    for (size_t r = 0; r < count; r++)
        out[r] = sqrtf(painting->painted) * lk_misfit(fits[r]) +
                 sqrtf(3 * (float)gaps[r] / painting->total_weight) / 100;
}

LK_SCREENED_METRIC(painting, "steps", code_size, encode, run)
