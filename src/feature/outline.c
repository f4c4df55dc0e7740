/* Which way the edges run in each part of the box that holds them, so that neither place nor size
 * matters. An edge point is also moved halfway to where it would be if its column's edges filled
 * the box, which forgives a slant or a bulge. It votes for the nearest two orientations in the
 * nearest four cells. The square roots of the votes, less their orientation's mean, are scaled to
 * unit length. The last value is the box's proportions. */
#include "feature/gradient.h"
#include "feature/methods.h"
#include "kernel/elementary.h"
#include "kernel/texture.h"

#include <math.h>

enum {
    GRID = 7,
    BINS = 9,
    COLUMNS = 32,
};

static const float half_vote = 6; /* the slope of an edge that gets half a vote, in L* a pixel */
static const float proportion_weight = 0.7F;

typedef struct {
    float votes[BINS][GRID * GRID];
    float proportions;
} outline;

typedef struct {
    int left, top;
    float width, height;
    float tops[COLUMNS], bottoms[COLUMNS]; /* of the edges in each column; the box is 0 to 1 */
} frame;

static float across(const frame *f, int at)
{
    int x = at % LK_SIDE - f->left;
    return ((float)x + 0.5F) / f->width;
}

static float down(const frame *f, int at)
{
    int y = at / LK_SIDE - f->top;
    return ((float)y + 0.5F) / f->height;
}

static frame find_box(const lk_edge_points *points)
{
    int left = LK_SIDE, right = 0, top = LK_SIDE, bottom = 0;
    for (size_t n = 0; n < points->count; n++) {
        int x = points->at[n] % LK_SIDE, y = points->at[n] / LK_SIDE;
        left = MIN(left, x);
        right = MAX(right, x);
        top = MIN(top, y);
        bottom = MAX(bottom, y);
    }
    return (frame){left, top, (float)(right - left + 1), (float)(bottom - top + 1)};
}

static void find_columns(const lk_edge_points *points, frame *f)
{
    float above[COLUMNS] = {0}, below[COLUMNS] = {0}; /* how far edges reach from the far side */
    for (size_t n = 0; n < points->count; n++) {
        int column = (int)(across(f, points->at[n]) * COLUMNS);
        float v = down(f, points->at[n]);
        above[column] = MAX(above[column], 1 - v);
        below[column] = MAX(below[column], v);
    }
    for (int column = 0; column < COLUMNS; column++)
        for (int d = -1; d <= 1; d++) {
            int near = CLAMP(column + d, 0, COLUMNS - 1);
            f->tops[column] += (below[near] > 0 ? 1 - above[near] : 0) / 3;
            f->bottoms[column] += (below[near] > 0 ? below[near] : 1) / 3;
        }
}

/* The direction of the slope at each point, once the box is stretched to a square. */
static const float *find_directions(lk_canvas *canvas, const lk_edge_points *points, const frame *f)
{
    const float *grey = lk_canvas_grey(canvas);
    float *x = lk_canvas_scratch(canvas, sizeof(float[2][LK_AREA])), *y = x + LK_AREA;
    for (size_t n = 0; n < points->count; n++) {
        const float *p = grey + points->at[n];
        float falling = p[LK_SIDE + 1] - p[-LK_SIDE - 1], rising = p[1 - LK_SIDE] - p[LK_SIDE - 1];
        x[n] = f->width * (2 * (p[1] - p[-1]) + falling + rising);
        y[n] = f->height * (2 * (p[LK_SIDE] - p[-LK_SIDE]) + falling - rising);
    }
    lk_texture()->polar(x, y, points->count);
    return y;
}

static void spread_vote(float cells[GRID * GRID], float u, float v, float vote)
{
    int column = MIN((int)(u * (GRID - 1)), GRID - 2), row = MIN((int)(v * (GRID - 1)), GRID - 2);
    float right = u * (GRID - 1) - (float)column, lower = vote * (v * (GRID - 1) - (float)row);
    float *cell = &cells[row * GRID + column];
    cell[0] += (vote - lower) * (1 - right);
    cell[1] += (vote - lower) * right;
    cell[GRID] += lower * (1 - right);
    cell[GRID + 1] += lower * right;
}

static void add_votes(lk_canvas *canvas, const lk_edge_points *points, const frame *f, outline *out)
{
    const float *slopes = lk_canvas_gradient(canvas)->length;
    const float *directions = find_directions(canvas, points, f);
    for (size_t n = 0; n < points->count; n++) {
        int at = points->at[n];
        float u = across(f, at), v = down(f, at), slack = 0.02F;
        int column = (int)(u * COLUMNS);
        float top = f->tops[column] - slack, bottom = f->bottoms[column] + slack;
        float within = (v - top) / (bottom - top);
        v = (v + CLAMP(within, 0, 1)) / 2;

        float place = directions[n] * (2 * BINS), vote = slopes[at] / (slopes[at] + half_vote);
        int bin = (int)place;
        float upper = vote * (place - (float)bin);
        spread_vote(out->votes[bin % BINS], u, v, vote - upper);
        spread_vote(out->votes[(bin + 1) % BINS], u, v, upper);
    }
}

static void normalise(outline *out)
{
    float square = 0;
    for (int bin = 0; bin < BINS; bin++) {
        float *cells = out->votes[bin], mean = 0;
        for (int cell = 0; cell < GRID * GRID; cell++) {
            cells[cell] = sqrtf(MAX(cells[cell], 0));
            mean += cells[cell] / (GRID * GRID);
        }
        for (int cell = 0; cell < GRID * GRID; cell++) {
            cells[cell] -= mean;
            square += cells[cell] * cells[cell];
        }
    }
    for (int bin = 0; bin < BINS; bin++)
        for (int cell = 0; cell < GRID * GRID; cell++)
            out->votes[bin][cell] /= sqrtf(square);
}

static size_t describe(lk_canvas *canvas, void *space)
{
    outline *out = space;
    const lk_edge_points *points = lk_canvas_edge_points(canvas);
    /* With no edges, it is as far from any outline as two unrelated ones are. */
    *out = (outline){0};
    if (!points->count) {
        for (int cell = 0; cell < GRID * GRID; cell++)
            out->votes[0][cell] = 1.0F / GRID;
        return sizeof *out;
    }
    frame f = find_box(points);
    find_columns(points, &f);
    add_votes(canvas, points, &f, out);
    normalise(out);
    const lk_image *image = lk_canvas_image(canvas);
    float ratio = f.width * (float)image->width / (f.height * (float)image->height);
    out->proportions = proportion_weight * lk_log(CLAMP(ratio, 0.25F, 4));
    return sizeof *out;
}

const lk_method lk_method_outline = {
    .choice = {"outline", "how the edges run, as a line drawing would show it"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l2",
    .size = sizeof(outline),
    .describe = describe,
};
