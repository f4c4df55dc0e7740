/* With L the picture under a Gaussian blur of deviation s, keypoints are the peaks over x, y and s
 * of
 *
 *     s^4 |Lxx Lyy - Lxy^2|,
 *
 * Lindeberg's scale-normalised Hessian. It answers to blobs and saddles, and not to straight edges.
 * Each octave doubles s in a few steps, and the next starts from a copy of half the size. */
#include "feature/detector.h"

#include "base/select.h"

enum {
    STEPS = 3,
    LAYERS = STEPS + 2, /* a peak needs a layer on each side */
    MOST_OCTAVES = 7,
    SMALLEST_SIDE = 12,
    GRID = 4, /* cells a side, among which keypoints are spread */
};

constexpr float given_blur = 0.5F;
static const float blur_at[LAYERS] = {1.27F, 1.6F, 2.016F, 2.54F, 3.2F};
constexpr float faintest = 0.05F; /* the response to a blob of about one grey level */

struct lk_pyramid {
    lk_desk *desk;
    int octaves;
    lk_sheet layers[MOST_OCTAVES][LAYERS];
};

typedef struct {
    lk_point at;
    float size;
    float strength; /* favours large peaks, which outlast shrinking */
} peak;

static lk_sheet blur_further(lk_desk *desk, const lk_sheet *sheet, float from, float to)
{
    return lk_sheet_blurred(desk, sheet, sqrtf(to * to - from * from));
}

lk_pyramid *lk_pyramid_build(lk_desk *desk, const lk_sheet *grey)
{
    lk_pyramid *pyramid = lk_desk_take(desk, sizeof *pyramid);
    *pyramid = (lk_pyramid){.desk = desk};
    for (int o = 0; o < MOST_OCTAVES && MIN(grey->width, grey->height) >> o >= SMALLEST_SIDE; o++) {
        lk_sheet *layers = pyramid->layers[pyramid->octaves++];
        for (int n = 0; n < LAYERS; n++)
            if (o > 0 && n + STEPS < LAYERS)
                layers[n] =
                    lk_sheet_warped(desk, &pyramid->layers[o - 1][n + STEPS],
                                    lk_affine_stretch(2, 2), grey->width >> o, grey->height >> o);
            else if (n > 0)
                layers[n] = blur_further(desk, &layers[n - 1], blur_at[n - 1], blur_at[n]);
            else
                layers[n] = blur_further(desk, grey, given_blur, blur_at[n]);
    }
    return pyramid;
}

/* Where the parabola through three values peaks, from -1/2 to 1/2, the middle being highest. */
static float summit(float before, float middle, float after)
{
    return (after - before) / (2 * ((middle - before) + (middle - after)));
}

static peak locate(const lk_sheet responses[3], uint32_t offset, float blur, int octave)
{
    int down = responses[1].stride, column = (int)offset % down, row = (int)offset / down;
    const float *v = responses[1].values + offset;
    float x = (float)column + 0.5F + summit(v[-1], *v, v[1]);
    float y = (float)row + 0.5F + summit(v[-down], *v, v[down]);
    float steps = summit(responses[0].values[offset], *v, responses[2].values[offset]);
    float zoom = (float)(1 << octave), size = zoom * blur * (1 + steps * (float)G_LN2 / STEPS);
    return (peak){{zoom * x, zoom * y}, size, sqrtf(*v * size)};
}

static bool clear_of_edges(const peak *p, const lk_sheet *sheet)
{
    float margin = 3.5F * p->size;
    return MIN(p->at.x, (float)sheet->width - p->at.x) > margin &&
           MIN(p->at.y, (float)sheet->height - p->at.y) > margin;
}

static size_t find_peaks(const lk_pyramid *pyramid, peak *peaks, size_t room)
{
    uint32_t *offsets = lk_desk_take(pyramid->desk, room * sizeof *offsets);
    const lk_sheet *largest = pyramid->layers[0];
    lk_sheet spare[3], responses[LAYERS];
    for (int n = 0; n < 3; n++)
        spare[n] = lk_sheet_new(pyramid->desk, largest->width, largest->height);
    size_t count = 0;
    for (int o = pyramid->octaves - 1; o >= 0; o--)
        for (int n = 0; n < LAYERS; n++) {
            float variance = blur_at[n] * blur_at[n];
            responses[n] = pyramid->layers[o][n];
            responses[n].values = spare[n % 3].values;
            lk_sheets()->hessian(&pyramid->layers[o][n], variance * variance, &responses[n]);
            size_t found =
                n < 2 ? 0 : lk_sheets()->peaks(&responses[n - 2], faintest, offsets, room - count);
            for (size_t i = 0; i < found; i++) {
                peaks[count] = locate(&responses[n - 2], offsets[i], blur_at[n - 1], o);
                count += clear_of_edges(&peaks[count], largest);
            }
        }
    return count;
}

/* A peak counts for less the more stronger ones share its cell, so that a caption or one busy
 * corner cannot take every place. */
static size_t choose(const lk_pyramid *pyramid, const peak *peaks, size_t count, size_t most,
                     lk_pick *picks)
{
    const lk_sheet *frame = pyramid->layers[0];
    float *costs = lk_desk_take(pyramid->desk, count * sizeof *costs);
    for (size_t n = 0; n < count; n++)
        costs[n] = -peaks[n].strength;
    lk_select_least(costs, count, count, 0, picks);
    int crowd[GRID][GRID] = {};
    for (size_t n = 0; n < count; n++) {
        lk_point at = peaks[picks[n].row].at;
        int rivals = crowd[(int)at.y * GRID / frame->height][(int)at.x * GRID / frame->width]++;
        costs[picks[n].row] /= 1 + (float)(rivals * GRID * GRID) / (float)most;
    }
    return lk_select_least(costs, count, most, 0, picks);
}

size_t lk_pyramid_detect(const lk_pyramid *pyramid, size_t most, lk_keypoint *out)
{
    if (!pyramid->octaves)
        return 0;
    size_t room = (size_t)pyramid->layers[0]->width * pyramid->layers[0]->height / 16;
    peak *peaks = lk_desk_take(pyramid->desk, room * sizeof *peaks);
    lk_pick *picks = lk_desk_take(pyramid->desk, room * sizeof *picks);
    size_t count = choose(pyramid, peaks, find_peaks(pyramid, peaks, room), most, picks);
    for (size_t n = 0; n < count; n++) {
        const peak *p = &peaks[picks[n].row];
        float patch[LK_PATCH_AREA], unit[2];
        lk_pyramid_patch(pyramid, (lk_keypoint){p->at, {p->size, 0}}, 0.7F, patch);
        lk_patch()->direction(patch, unit);
        out[n] = (lk_keypoint){p->at, {p->size * unit[0], p->size * unit[1]}};
    }
    return count;
}

void lk_pyramid_patch(const lk_pyramid *pyramid, lk_keypoint point, float step,
                      float patch[LK_PATCH_AREA])
{
    float size = sqrtf(point.arm.x * point.arm.x + point.arm.y * point.arm.y), zoom = 1;
    int octave = 0, layer = 0;
    for (; octave + 1 < pyramid->octaves && size * zoom >= blur_at[STEPS]; octave++)
        zoom /= 2;
    while (layer + 1 < LAYERS && size * zoom >= blur_at[layer + 1])
        layer++;
    float a = zoom * step * point.arm.x, b = zoom * step * point.arm.y, half = LK_PATCH / 2.0F;
    lk_affine map = {a, -b, zoom * point.at.x - half * (a - b),
                     b, a,  zoom * point.at.y - half * (a + b)};
    lk_sheets()->warp(&pyramid->layers[octave][layer], &map,
                      &(lk_sheet){LK_PATCH, LK_PATCH, LK_PATCH, patch});
}
