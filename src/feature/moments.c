/* Grid colour moments: in each cell of a 5x5 grid, for each of L*, u* and v*, the mean, the
 * standard deviation and the cube root of the third central moment. */
#include "feature/methods.h"
#include "feature/planes.h"
#include "kernel/plane.h"

enum {
    GRID = 5,
    CELLS = GRID * GRID
};

typedef lk_moments descriptor[3][CELLS];

static size_t describe(lk_canvas *canvas, void *out)
{
    const lk_colours *luv = lk_canvas_luv(canvas);
    descriptor *moments = out;
    for (int c = 0; c < 3; c++)
        lk_plane()->moments(luv->channel[c], LK_SIDE, GRID, (*moments)[c]);
    return sizeof *moments;
}

const lk_method lk_method_moments = {
    .choice = {"moments", "which colours lie where"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l1",
    .size = sizeof(descriptor),
    .describe = describe,
};
