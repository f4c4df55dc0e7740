/* A pyramid of histograms of oriented gradients, in the manner of PHOG, and the invariants of the
 * silhouette. A pixel votes with the square root of its gradient's length, so that faint outlines
 * count too, and the vote is split between the two nearest of 8 orientations. A bin holds the
 * square root of its votes over the image's area, which gives each level the same L2 norm. */
#include "feature/shape.h"

#include "feature/gradient.h"
#include "feature/methods.h"

#include <math.h>

enum {
    GRID = LK_SHAPE_GRID,
    BINS = LK_SHAPE_ORIENTATIONS,
    CELL = LK_SIDE / GRID,
};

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
                float vote = sqrtf(gradient->length[at]), upper = vote * (place - bin);
                bins[bin & (BINS - 1)] += vote - upper;
                bins[(bin + 1) & (BINS - 1)] += upper;
            }
}

static void root_means(float (*cells)[BINS], size_t count)
{
    for (size_t cell = 0; cell < count; cell++)
        for (int bin = 0; bin < BINS; bin++)
            cells[cell][bin] = sqrtf(cells[cell][bin] / LK_AREA);
}

static size_t describe(lk_canvas *canvas, void *out)
{
    lk_shape *shape = out;
    *shape = (lk_shape){};
    add_votes(lk_canvas_gradient(canvas), shape->fine);
    for (int cell = 0; cell < GRID * GRID; cell++)
        for (int bin = 0; bin < BINS; bin++) {
            float votes = shape->fine[cell][bin];
            shape->coarse[cell / GRID / 2 * 2 + cell % GRID / 2][bin] += votes;
            shape->whole[bin] += votes;
        }
    root_means(shape->fine, G_N_ELEMENTS(shape->fine));
    root_means(shape->coarse, G_N_ELEMENTS(shape->coarse));
    root_means(&shape->whole, 1);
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
