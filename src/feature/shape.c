/* A pyramid of histograms of oriented gradients, after Bosch, Zisserman and Munoz's PHOG, and the
 * invariants of the silhouette. A pixel's gradient length is split between the two nearest of 8
 * orientations. Each level of the pyramid holds the square roots of its shares of the total. */
#include "feature/shape.h"

#include "feature/gradient.h"
#include "feature/methods.h"

#include <math.h>

enum {
    GRID = LK_SHAPE_GRID,
    BINS = LK_SHAPE_ORIENTATIONS,
    CELL = LK_SIDE / GRID,
};

/* Added to the total, so that rounding noise in a flat image is not magnified into a shape. */
static const float least_total = 1;

static void add_votes(const lk_gradient *gradient, float cells[GRID * GRID][BINS])
{
    for (unsigned y = 0; y < LK_SIDE; y++)
        for (unsigned x = 0; x < CELL; x++)
            /* Cells take turns, so that one addition need not wait for the last. */
            for (unsigned column = 0; column < GRID; column++) {
                unsigned at = y * LK_SIDE + column * CELL + x;
                float *bins = cells[y / CELL * GRID + column];
                float place = gradient->direction[at] * (2 * BINS);
                int bin = (int)place;
                float upper = gradient->length[at] * (place - bin);
                bins[bin & (BINS - 1)] += gradient->length[at] - upper;
                bins[(bin + 1) & (BINS - 1)] += upper;
            }
}

static void root_shares(float (*cells)[BINS], size_t count, float total)
{
    for (size_t cell = 0; cell < count; cell++)
        for (int bin = 0; bin < BINS; bin++)
            cells[cell][bin] = sqrtf(cells[cell][bin] / total);
}

static size_t describe(lk_canvas *canvas, void *out)
{
    lk_shape *shape = out;
    *shape = (lk_shape){0};
    add_votes(lk_canvas_gradient(canvas), shape->fine);
    float total = least_total;
    for (int cell = 0; cell < GRID * GRID; cell++)
        for (int bin = 0; bin < BINS; bin++) {
            float votes = shape->fine[cell][bin];
            shape->coarse[cell / GRID / 2 * 2 + cell % GRID / 2][bin] += votes;
            shape->whole[bin] += votes;
            total += votes;
        }
    root_shares(shape->fine, G_N_ELEMENTS(shape->fine), total);
    root_shares(shape->coarse, G_N_ELEMENTS(shape->coarse), total);
    root_shares(&shape->whole, 1, total);
    lk_silhouette(canvas, shape->silhouette);
    return sizeof *shape;
}

const lk_method lk_method_shape = {
    .choice = {"shape", "which way outlines run in each part, whatever the colours"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR | LK_NONNEGATIVE,
    .metric = "l1",
    .size = sizeof(lk_shape),
    .describe = describe,
};
