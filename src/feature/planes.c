#include "feature/planes.h"

#include "kernel/colour.h"
#include "kernel/plane.h"
#include "kernel/resample.h"

enum {
    RGB_SIZE = 3 * LK_AREA
};

static size_t derive_rgb(lk_canvas *canvas, void *out)
{
    const lk_image *image = lk_canvas_image(canvas);
    lk_resampling job = {
        .source = image->pixels,
        .source_width = image->width,
        .source_height = image->height,
        .source_stride = (size_t)3 * image->width,
        .target = out,
        .width = LK_SIDE,
        .height = LK_SIDE,
        .stride = (size_t)3 * LK_SIDE,
        .channels = 3,
    };
    lk_resample()->resize(&job, lk_canvas_scratch(canvas, lk_resample()->scratch_size(&job)));
    return RGB_SIZE;
}

const uint8_t *lk_canvas_rgb(lk_canvas *canvas)
{
    return lk_canvas_derive(canvas, derive_rgb, RGB_SIZE);
}

#define COLOUR_SPACE(name)                                                  \
    static size_t derive_##name(lk_canvas *canvas, void *out)               \
    {                                                                       \
        lk_colour()->name(lk_canvas_rgb(canvas), LK_AREA, out);             \
        return sizeof(lk_colours);                                          \
    }                                                                       \
    const lk_colours *lk_canvas_##name(lk_canvas *canvas)                   \
    {                                                                       \
        return lk_canvas_derive(canvas, derive_##name, sizeof(lk_colours)); \
    }

COLOUR_SPACE(luv)
COLOUR_SPACE(toned)

const float *lk_canvas_grey(lk_canvas *canvas)
{
    return lk_canvas_luv(canvas)->channel[0];
}

/* Every octave but the first, end to end. */
static size_t derive_pyramid(lk_canvas *canvas, void *out)
{
    const float *larger = lk_canvas_grey(canvas);
    float *next = out;
    for (int octave = 1; octave < LK_OCTAVES; octave++) {
        lk_plane()->halve(larger, LK_SIDE >> (octave - 1), next);
        larger = next;
        next += LK_AREA >> 2 * octave;
    }
    return (char *)next - (char *)out;
}

const float *lk_canvas_octave(lk_canvas *canvas, int octave)
{
    if (octave == 0)
        return lk_canvas_grey(canvas);
    const float *plane = lk_canvas_derive(canvas, derive_pyramid, sizeof(float[LK_AREA / 3]));
    for (int larger = 1; larger < octave; larger++)
        plane += LK_AREA >> 2 * larger;
    return plane;
}
