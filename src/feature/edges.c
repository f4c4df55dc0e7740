/* The edge direction histogram: the share of pixels that are edge points, for each 5° of gradient
 * direction, and last the share that are not. A point is split between the two nearest bins. */
#include "feature/gradient.h"
#include "feature/methods.h"

#include <string.h>

enum {
    DIRECTIONS = 72
};

typedef float descriptor[DIRECTIONS + 1];

static size_t describe(lk_canvas *canvas, void *out)
{
    const float *direction = lk_canvas_gradient(canvas)->direction;
    const lk_edge_points *points = lk_canvas_edge_points(canvas);
    float *shares = memset(out, 0, sizeof(descriptor));
    for (size_t n = 0; n < points->count; n++) {
        float place = direction[points->at[n]] * DIRECTIONS;
        unsigned bin = (unsigned)place;
        shares[bin % DIRECTIONS] += (bin + 1 - place) / LK_AREA;
        shares[(bin + 1) % DIRECTIONS] += (place - bin) / LK_AREA;
    }
    shares[DIRECTIONS] = 1 - (float)points->count / LK_AREA;
    return sizeof(descriptor);
}

const lk_method lk_method_edges = {
    .choice = {"edges", "how many edges run in each direction"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR | LK_NONNEGATIVE,
    .metric = "hellinger",
    .size = sizeof(descriptor),
    .describe = describe,
};
