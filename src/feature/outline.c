/* Which way the edges run in each part of the box that holds them, so that neither place nor size
 * matters. An edge point is also moved most of the way to where it would be if its column's edges
 * filled the box, which forgives a bulge. It votes for the nearest two orientations in the nearest
 * four cells. The cube roots of the votes, less their orientation's mean, are scaled to unit
 * length. */
#include "feature/outline.h"

#include "feature/gradient.h"
#include "feature/ink.h"
#include "feature/methods.h"
#include "kernel/elementary.h"
#include "kernel/texture.h"

enum {
    GRID = LK_OUTLINE_GRID,
    CELLS = GRID * GRID,
    BINS = LK_OUTLINE_BINS,
    COLUMNS = 32,
};

constexpr float half_vote = 3; /* the slope of an edge that gets half a vote, in L* a pixel */
constexpr float pull = 0.7F;   /* towards filling the column */
constexpr float proportion_weight = 0.7F;

/* Edge points, each with a place (u, v) in the unit square and a slope (dx, dy). */
typedef struct {
    size_t count;
    float aspect; /* the width over the height of what the square stands for */
    float u[LK_AREA], v[LK_AREA], dx[LK_AREA], dy[LK_AREA], vote[LK_AREA];
} marks;

typedef struct {
    float across, down;
} slant;

/* The marks last until the canvas's scratch space is used again. */
static marks *find_marks(lk_canvas *canvas)
{
    const lk_image *image = lk_canvas_image(canvas);
    const lk_edge_points *points = lk_canvas_edge_points(canvas);
    const float *grey = lk_canvas_grey(canvas), *slopes = lk_canvas_gradient(canvas)->length;
    marks *m = lk_canvas_scratch(canvas, sizeof *m);
    m->count = points->count;
    m->aspect = (float)image->width / (float)image->height;
    for (size_t n = 0; n < m->count; n++) {
        int at = points->at[n], x = at % LK_SIDE, y = at / LK_SIDE;
        const float *p = grey + at;
        float falling = p[LK_SIDE + 1] - p[-LK_SIDE - 1], rising = p[1 - LK_SIDE] - p[LK_SIDE - 1];
        m->u[n] = ((float)x + 0.5F) / LK_SIDE;
        m->v[n] = ((float)y + 0.5F) / LK_SIDE;
        m->dx[n] = 2 * (p[1] - p[-1]) + falling + rising;
        m->dy[n] = 2 * (p[LK_SIDE] - p[-LK_SIDE]) + falling - rising;
        m->vote[n] = slopes[at] / (slopes[at] + half_vote);
    }
    return m;
}

static void shear(marks *m, slant by)
{
    for (size_t n = 0; n < m->count; n++) {
        float u = m->u[n], dx = m->dx[n];
        m->u[n] += by.across * m->v[n];
        m->v[n] += by.down * u;
        m->dx[n] -= by.down * m->dy[n];
        m->dy[n] -= by.across * dx;
    }
}

/* Stretches one axis until the marks fill it, and returns the part that they filled. */
static float stretch(float *places, float *slopes, size_t count)
{
    const float pixel = 1.0F / LK_SIDE;
    float low = count ? *places : 0, high = low;
    for (size_t n = 0; n < count; n++) {
        low = lk_smaller(low, places[n]);
        high = lk_larger(high, places[n]);
    }
    float extent = high - low + pixel;
    for (size_t n = 0; n < count; n++) {
        places[n] = (places[n] - low + pixel / 2) / extent;
        slopes[n] *= extent;
    }
    return extent;
}

static void fill_columns(marks *m)
{
    const float slack = 0.02F;
    float above[COLUMNS] = {}, below[COLUMNS] = {}; /* how far edges reach from the far side */
    for (size_t n = 0; n < m->count; n++) {
        int column = (int)(m->u[n] * COLUMNS);
        above[column] = lk_larger(above[column], 1 - m->v[n]);
        below[column] = lk_larger(below[column], m->v[n]);
    }
    float tops[COLUMNS] = {}, bottoms[COLUMNS] = {};
    for (int column = 0; column < COLUMNS; column++)
        for (int d = -1; d <= 1; d++) {
            int near = CLAMP(column + d, 0, COLUMNS - 1);
            tops[column] += ((below[near] > 0 ? 1 - above[near] : 0) - slack) / 3;
            bottoms[column] += ((below[near] > 0 ? below[near] : 1) + slack) / 3;
        }
    for (size_t n = 0; n < m->count; n++) {
        int column = (int)(m->u[n] * COLUMNS);
        float within = (m->v[n] - tops[column]) / (bottoms[column] - tops[column]);
        m->v[n] += pull * (CLAMP(within, 0, 1) - m->v[n]);
    }
}

static void fill_square(marks *m)
{
    m->aspect *= stretch(m->u, m->dx, m->count) / stretch(m->v, m->dy, m->count);
    fill_columns(m);
}

static void spread_vote(float cells[CELLS], float u, float v, float vote)
{
    int column = MIN((int)(u * (GRID - 1)), GRID - 2), row = MIN((int)(v * (GRID - 1)), GRID - 2);
    float right = u * (GRID - 1) - (float)column, lower = vote * (v * (GRID - 1) - (float)row);
    float *cell = &cells[row * GRID + column];
    cell[0] += (vote - lower) * (1 - right);
    cell[1] += (vote - lower) * right;
    cell[GRID] += lower * (1 - right);
    cell[GRID + 1] += lower * right;
}

static void normalise(float votes[LK_OUTLINE_SIZE])
{
    float square = 0;
    for (float *cells = votes; cells < votes + LK_OUTLINE_SIZE; cells += CELLS) {
        float mean = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            cells[cell] = lk_cube_root(cells[cell]);
            mean += cells[cell] / CELLS;
        }
        for (int cell = 0; cell < CELLS; cell++) {
            cells[cell] -= mean;
            square += cells[cell] * cells[cell];
        }
    }
    /* With no edges, it is as far from any outline as two unrelated ones are. */
    for (int i = 0; i < LK_OUTLINE_SIZE; i++)
        votes[i] = square > 0 ? votes[i] / sqrtf(square) : 1 / sqrtf(LK_OUTLINE_SIZE);
}

/* Uses up the marks' slopes. */
static void count_votes(marks *m, lk_edge_layout *out)
{
    *out = (lk_edge_layout){.proportions = proportion_weight * lk_log(CLAMP(m->aspect, 0.25F, 4))};
    lk_texture()->polar(m->dx, m->dy, m->count);
    const float *turns = m->dy;
    for (size_t n = 0; n < m->count; n++) {
        float place = turns[n] * (2 * BINS);
        size_t bin = (size_t)place;
        float upper = m->vote[n] * (place - (float)bin);
        spread_vote(&out->votes[bin % BINS * CELLS], m->u[n], m->v[n], m->vote[n] - upper);
        spread_vote(&out->votes[(bin + 1) % BINS * CELLS], m->u[n], m->v[n], upper);
    }
    normalise(out->votes);
}

void lk_read_line_drawing(lk_canvas *canvas, const lk_image *ink, lk_line_drawing *drawing)
{
    static const slant slants[LK_SLANTS] = {
        {0, 0}, {0.18F, 0}, {-0.18F, 0}, {0, 0.18F}, {0, -0.18F}};
    lk_canvas_set(canvas, ink);
    count_votes(find_marks(canvas), &drawing->scene);

    g_autoptr(lk_image) strokes = lk_crop_to_ink(ink);
    lk_canvas_set(canvas, strokes);
    for (size_t n = 0; n < LK_SLANTS; n++) {
        marks *m = find_marks(canvas);
        shear(m, slants[n]);
        fill_square(m);
        count_votes(m, &drawing->thing[n]);
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    marks *m = find_marks(canvas);
    fill_square(m);
    count_votes(m, out);
    return sizeof(lk_edge_layout);
}

const lk_method lk_method_outline = {
    .choice = {"outline", "how the edges run, as a line drawing would show it"},
    .version = 2,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l2",
    .size = sizeof(lk_edge_layout),
    .describe = describe,
};
