/* Local features. Each keypoint's patch is described by the signs of its slowest cosine terms, a
 * perceptual hash of that spot. The terms are nearly independent, so a few bits make a good key for
 * a hash table, and those nearest to zero say which other keys a copy may have. */
#include "feature/canvas.h"
#include "feature/detector.h"
#include "feature/methods.h"
#include "metric/constellation.h"

enum {
    WAVES = 8, /* each way */
    BITS = WAVES * WAVES,
};

constexpr float patch_step = 0.8F;
/* A wave of half a grey level. Drawn shapes have many terms that are zero but for noise. */
constexpr float faintest_term = LK_PATCH_AREA / 8.0F;

static float term_at(const float *terms, int bit)
{
    return terms[bit / WAVES * LK_PATCH + bit % WAVES];
}

/* The first term is only the mean, and is left out. */
static lk_signature terms_above(const float *terms, float floor)
{
    lk_signature signature = 0;
    for (int bit = 1; bit < BITS; bit++)
        signature |= (lk_signature)(term_at(terms, bit) > floor) << bit;
    return signature;
}

static void find_doubts(const float *terms, uint8_t doubts[LK_DOUBTS])
{
    uint64_t left = LK_KEY_TERMS;
    for (int n = 0; n < LK_DOUBTS; n++) {
        float least = INFINITY;
        for (uint64_t rest = left; rest; rest &= rest - 1) {
            float size = fabsf(term_at(terms, __builtin_ctzll(rest)));
            doubts[n] = size < least ? __builtin_ctzll(rest) : doubts[n];
            least = MIN(least, size);
        }
        left &= ~(UINT64_C(1) << doubts[n]);
    }
}

static int16_t fixed(float value)
{
    return (int16_t)lrintf(value * LK_SUBPIXELS);
}

static void add_star(lk_constellation *c, const lk_pyramid *pyramid, lk_keypoint p)
{
    float patch[LK_PATCH_AREA], terms[LK_PATCH_AREA];
    lk_pyramid_patch(pyramid, p, patch_step, patch);
    lk_patch()->spectrum(patch, terms);
    c->signatures[c->count] = terms_above(terms, 0);
    c->stars[c->count] =
        (lk_star){fixed(p.at.x), fixed(p.at.y), fixed(p.arm.x), fixed(p.arm.y), {}};
    find_doubts(terms, c->stars[c->count++].doubts);
}

/* Stretched to one patch, a picture is the same whatever shape it was squashed to. */
static lk_signature sign_whole(lk_desk *desk, const lk_image *image)
{
    float patch[LK_PATCH_AREA], terms[LK_PATCH_AREA];
    lk_sheet small = lk_sheet_of(desk, image, LK_PATCH, LK_PATCH);
    for (int y = 0; y < LK_PATCH; y++)
        memcpy(patch + y * LK_PATCH, small.values + y * small.stride, LK_PATCH * sizeof *patch);
    lk_patch()->spectrum(patch, terms);
    return terms_above(terms, faintest_term);
}

static size_t describe(lk_canvas *canvas, void *out)
{
    lk_desk *desk = lk_canvas_desk(canvas);
    lk_sheet chart = lk_sheet_fitted(desk, lk_canvas_image(canvas), LK_CHART_SIDE);
    const lk_pyramid *pyramid = lk_pyramid_build(desk, &chart);

    lk_constellation *c = out;
    *c = (lk_constellation){.whole = sign_whole(desk, lk_canvas_image(canvas)),
                            .width = chart.width,
                            .height = chart.height};
    lk_keypoint points[LK_STARS];
    size_t count = lk_pyramid_detect(pyramid, LK_STARS, points);
    for (size_t n = 0; n < count; n++)
        add_star(c, pyramid, points[n]);
    return sizeof *c;
}

const lk_method lk_method_keypoints = {
    .choice = {"keypoints", "the same details, however cropped, turned or mirrored"},
    .version = 2,
    .kind = LK_KIND_IMAGE,
    .traits = LK_KEYPOINTS,
    .metric = "matches",
    .size = sizeof(lk_constellation),
    .describe = describe,
};
