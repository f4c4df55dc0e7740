/* Canny's detector. The gradient is Sobel's, after a 3x3 binomial blur. An edge point is a peak of
 * the gradient's length along its direction that is strong, or is joined to a strong one by peaks
 * that are at least weak. */
#include "feature/gradient.h"

#include "kernel/plane.h"
#include "kernel/texture.h"

constexpr float weak = 1.5F;
constexpr float strong = 3; /* in L* a pixel */

static size_t derive_gradient(lk_canvas *canvas, void *out)
{
    static const float blur[LK_TAPS] = {0, 0, 1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};
    static const float slope[LK_TAPS] = {0, 0, -1 / 8.F, -2 / 8.F, 0, 2 / 8.F, 1 / 8.F};
    const float *grey = lk_canvas_grey(canvas);
    lk_gradient *gradient = out;
    lk_plane()->filter(grey, LK_SIDE, slope, blur, gradient->length);
    lk_plane()->filter(grey, LK_SIDE, blur, slope, gradient->direction);
    lk_texture()->polar(gradient->length, gradient->direction, LK_AREA);
    return sizeof *gradient;
}

const lk_gradient *lk_canvas_gradient(lk_canvas *canvas)
{
    return lk_canvas_derive(canvas, derive_gradient, sizeof(lk_gradient));
}

/* Lists a peak if it reaches `least`, without a branch that the CPU could not predict. */
static size_t claim(const float *peaks, int at, float least, uint16_t *list, size_t count)
{
    list[count] = (uint16_t)at;
    return count + (peaks[at] >= least);
}

static size_t derive_edge_points(lk_canvas *canvas, void *out)
{
    static const int ring[] = {-LK_SIDE - 1, -LK_SIDE, -LK_SIDE + 1, -1, 1,
                               LK_SIDE - 1,  LK_SIDE,  LK_SIDE + 1};
    const lk_gradient *gradient = lk_canvas_gradient(canvas);
    float *peaks = lk_canvas_scratch(canvas, sizeof(float[LK_AREA]));
    lk_texture()->peaks(gradient->length, gradient->direction, LK_SIDE, peaks);

    lk_edge_points *points = out;
    size_t count = 0;
    for (int at = 0; at < LK_AREA; at++)
        count = claim(peaks, at, strong, points->at, count);
    for (size_t n = 0; n < count; n++)
        peaks[points->at[n]] = 0;
    for (size_t n = 0; n < count; n++)
        for (size_t side = 0; side < G_N_ELEMENTS(ring); side++) {
            int at = points->at[n] + ring[side];
            count = claim(peaks, at, weak, points->at, count);
            peaks[at] = 0;
        }
    points->count = count;
    return sizeof *points;
}

const lk_edge_points *lk_canvas_edge_points(lk_canvas *canvas)
{
    return lk_canvas_derive(canvas, derive_edge_points, sizeof(lk_edge_points));
}
