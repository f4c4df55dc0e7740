/* Frames are compared as 16x16 thumbnails, by the mean absolute difference of their values. With
 * d(t) the difference between frames t - 1 and t, a shot starts at t if
 *
 *     d(t) > 3 * (d(t - 1) + d(t + 1)) / 2
 *
 * as in PySceneDetect's adaptive detector: motion raises all three, and a cut only one. A shot's
 * first frame is a key frame. So is a later one that has drifted from the last key frame, the
 * sooner the farther, and so a still scene costs one however long it lasts. Blank frames would
 * match each other in every film, and are passed over. */
#include "media/shots.h"

#include "media/raster.h"

enum {
    SIDE = 16,
    VALUES = SIDE * SIDE * 3,
    CUT_RATIO = 3,
    POSTER_CANDIDATES = 5, /* the first key frames, of which the one with most contrast is shown */
};

/* In levels of 255. */
constexpr float least_cut = 8;
constexpr float least_contrast = 1;
static const struct {
    float seconds, difference;
} drifts[] = {{0.5F, 24}, {1, 12}, {2, 3}, {10, 1}};

typedef struct {
    uint8_t values[VALUES];
} thumbnail;

struct lk_shots {
    const lk_sink *sink;
    int rate;
    size_t count;    /* of the frames so far */
    lk_image *frame; /* the last of them, which is judged when the next has come */
    thumbnail small;
    float step, step_before; /* its d(t) and d(t - 1) */

    size_t keys;
    thumbnail key; /* the last one */
    float key_seconds;
    lk_image *poster;
    float poster_contrast;
};

lk_shots *lk_shots_new(const lk_sink *sink, int rate)
{
    return g_memdup2(&(lk_shots){.sink = sink, .rate = rate}, sizeof(lk_shots));
}

void lk_shots_free(lk_shots *shots)
{
    if (!shots)
        return;
    lk_image_free(shots->frame);
    lk_image_free(shots->poster);
    g_free(shots);
}

static thumbnail shrink(const lk_image *frame)
{
    thumbnail small;
    lk_resize(&(lk_resampling){.source = frame->pixels,
                               .source_width = frame->width,
                               .source_height = frame->height,
                               .source_stride = 3 * (size_t)frame->width,
                               .target = small.values,
                               .width = SIDE,
                               .height = SIDE,
                               .stride = sizeof small / SIDE,
                               .channels = 3});
    return small;
}

static float difference(const thumbnail *a, const thumbnail *b)
{
    int sum = 0;
    for (int i = 0; i < VALUES; i++)
        sum += abs(a->values[i] - b->values[i]);
    return (float)sum / VALUES;
}

/* Its difference from a frame of its mean colour. */
static float contrast_of(const thumbnail *small)
{
    int sums[3] = {};
    thumbnail flat;
    for (int i = 0; i < VALUES; i++)
        sums[i % 3] += small->values[i];
    for (int i = 0; i < VALUES; i++)
        flat.values[i] = (uint8_t)((sums[i % 3] + SIDE * SIDE / 2) / (SIDE * SIDE));
    return difference(small, &flat);
}

static bool is_key(const lk_shots *s, float seconds, float next_step)
{
    if (!s->keys || s->step > MAX(CUT_RATIO * (s->step_before + next_step) / 2, least_cut))
        return true;
    float drift = difference(&s->small, &s->key);
    for (size_t i = 0; i < G_N_ELEMENTS(drifts); i++)
        if (seconds - s->key_seconds >= drifts[i].seconds && drift >= drifts[i].difference)
            return true;
    return false;
}

static bool give(lk_shots *s, float seconds, float contrast, lk_error *error)
{
    if (s->keys++ < POSTER_CANDIDATES && (!s->poster || contrast > s->poster_contrast)) {
        lk_image_free(s->poster);
        s->poster = lk_image_copy(s->frame);
        s->poster_contrast = contrast;
    }
    s->key = s->small;
    s->key_seconds = seconds;
    lk_part part = {.kind = LK_KIND_VIDEO, .seconds = seconds, .image = s->frame};
    return s->sink->take(s->sink->context, &part, error);
}

static bool judge(lk_shots *s, float next_step, lk_error *error)
{
    float seconds = (float)(s->count - 1) / (float)s->rate, contrast = contrast_of(&s->small);
    return contrast < least_contrast || !is_key(s, seconds, next_step) ||
           give(s, seconds, contrast, error);
}

bool lk_shots_add(lk_shots *s, lk_image *frame, lk_error *error)
{
    thumbnail small = shrink(frame);
    float step = s->count ? difference(&s->small, &small) : 0;
    bool going = !s->count || judge(s, step, error);
    lk_image_free(s->frame);
    s->frame = frame;
    s->small = small;
    s->step_before = s->step;
    s->step = step;
    s->count++;
    return going;
}

lk_image *lk_shots_finish(lk_shots *s, lk_error *error)
{
    bool given = judge(s, s->step_before, error) && (s->keys || give(s, 0, 0, error));
    return given ? g_steal_pointer(&s->poster) : nullptr;
}
