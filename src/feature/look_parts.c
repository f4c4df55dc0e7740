/* The measurements behind `look`. The patterns are Ojala's uniform local binary patterns: a bin for
 * each ring of neighbours in which the lighter ones form a single arc, and one for all others. */
#include "feature/look.h"

#include "feature/methods.h"
#include "feature/planes.h"
#include "kernel/plane.h"
#include "kernel/texture.h"

#include <math.h>
#include <string.h>

constexpr float lighter_by = 2; /* in L*, which leaves out the noise of flat areas */

static void measure_layout(lk_canvas *canvas, lk_look_parts *parts)
{
    for (int c = 0; c < 3; c++) {
        lk_moments cells[LK_LOOK_GRID][LK_LOOK_GRID];
        lk_plane()->moments(lk_canvas_luv(canvas)->channel[c], LK_SIDE, LK_LOOK_GRID,
                            (lk_moments *)cells);
        for (int y = 0; y < LK_LOOK_GRID; y++)
            for (int x = 0; x < LK_LOOK_GRID / 2; x++) {
                lk_moments left = cells[y][x], right = cells[y][LK_LOOK_GRID - 1 - x];
                parts->layout[c][y][x][0] = left.mean + right.mean;
                parts->layout[c][y][x][1] = left.deviation + right.deviation;
            }
    }
}

static void measure_outlines(lk_canvas *canvas, lk_look_parts *parts)
{
    const int bins = LK_SHAPE_ORIENTATIONS;
    const lk_shape *shape = lk_describe(canvas, &lk_method_shape).data;
    for (int y = 0; y < LK_SHAPE_GRID; y++)
        for (int x = 0; x < LK_SHAPE_GRID / 2; x++) {
            const float *left = shape->fine[y * LK_SHAPE_GRID + x];
            const float *right = shape->fine[(y + 1) * LK_SHAPE_GRID - 1 - x];
            for (int bin = 0; bin < bins; bin++)
                parts->outlines[y][x][bin] = left[bin] + right[(bins - bin) % bins];
        }
}

static bool is_uniform(unsigned ring)
{
    unsigned turned = (ring >> 1 | ring << 7) & UINT8_MAX;
    return __builtin_popcount(ring ^ turned) <= 2;
}

static void measure_patterns(lk_canvas *canvas, float roots[LK_PATTERNS])
{
    uint8_t *rings = lk_canvas_scratch(canvas, LK_AREA);
    lk_texture()->patterns(lk_canvas_grey(canvas), LK_SIDE, lighter_by, rings);
    int counts[UINT8_MAX + 1] = {}, others = 0;
    for (int at = 0; at < LK_AREA; at++)
        counts[rings[at]]++;
    for (unsigned ring = 0; ring <= UINT8_MAX; ring++)
        if (is_uniform(ring))
            *roots++ = sqrtf((float)counts[ring] / LK_AREA);
        else
            others += counts[ring];
    *roots = sqrtf((float)others / LK_AREA);
}

void lk_measure_look(lk_canvas *canvas, lk_look_parts *parts)
{
    lk_measure_palette(canvas, &parts->palette);
    measure_layout(canvas, parts);
    measure_outlines(canvas, parts);
    measure_patterns(canvas, parts->patterns);
    memcpy(parts->gabor, lk_describe(canvas, &lk_method_gabor).data, sizeof parts->gabor);
}
