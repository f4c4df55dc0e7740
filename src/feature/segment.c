/* Statistical region merging, after Nock and Nielsen. Borders between cells are visited from the
 * faintest up, and the regions on either side join if their means differ, on each colour axis, by
 * less than chance explains:
 *
 *   (mean - mean')² < b² + b'²,    b² = g² (min(g, n) ln(n + 1) + 2 ln 6N) / 2Qn
 *
 * for a region of n cells out of N, and g levels. A second visit absorbs specks. Then, while there
 * are too many regions, the two neighbours join that add least to the squared error (Ward). */
#include "feature/segment.h"

#include "kernel/elementary.h"
#include "kernel/plane.h"

enum {
    CELLS = LK_GRID * LK_GRID,
    BORDERS = 2 * LK_GRID * (LK_GRID - 1),
    LEVELS = 256,
    FINENESS = 1024,       /* Q */
    SMALLEST = CELLS / 200 /* anything smaller is a speck */
};

typedef struct {
    uint16_t a, b; /* a cell of the region on each side */
} border;

typedef struct {
    float mean[3];
    int size;
} region;

typedef struct {
    uint16_t parent[CELLS]; /* a union-find forest */
    region regions[CELLS];  /* true at the roots */
    int count;
    border borders[BORDERS]; /* all that may still part two regions, faintest first */
    int border_count;
} forest;

static const float *tolerances(void)
{
    static float squares[CELLS + 1]; /* b², by size */
    static gsize made;
    if (g_once_init_enter(&made)) {
        for (int n = 1; n <= CELLS; n++)
            squares[n] = LEVELS * LEVELS / (2.0F * FINENESS * n) *
                         (MIN(LEVELS, n) * lk_log(n + 1) + 2 * lk_log(6 * CELLS));
        g_once_init_leave(&made, 1);
    }
    return squares;
}

static void plant(forest *f, const lk_colours *colours)
{
    for (int c = 0; c < 3; c++) {
        float cells[CELLS];
        lk_plane()->halve(colours->channel[c], LK_SIDE, cells);
        for (int cell = 0; cell < CELLS; cell++)
            f->regions[cell].mean[c] = cells[cell];
    }
    for (int cell = 0; cell < CELLS; cell++) {
        f->regions[cell].size = 1;
        f->parent[cell] = cell;
    }
    f->count = CELLS;
}

/* The largest difference in any channel. */
static float contrast(const region *a, const region *b)
{
    return lk_larger(fabsf(a->mean[0] - b->mean[0]),
                     lk_larger(fabsf(a->mean[1] - b->mean[1]), fabsf(a->mean[2] - b->mean[2])));
}

/* The borders between columns, then those between rows. */
static border border_at(int n)
{
    int cell = n < BORDERS / 2 ? n + n / (LK_GRID - 1) : n - BORDERS / 2;
    return (border){cell, cell + (n < BORDERS / 2 ? 1 : LK_GRID)};
}

static void sort_borders(forest *f)
{
    uint8_t strength[BORDERS];
    int start[LEVELS + 1] = {};
    for (int n = 0; n < BORDERS; n++) {
        border between = border_at(n);
        strength[n] = (uint8_t)contrast(&f->regions[between.a], &f->regions[between.b]);
        start[strength[n] + 1]++;
    }
    for (int level = 1; level < LEVELS; level++)
        start[level] += start[level - 1];
    for (int n = 0; n < BORDERS; n++)
        f->borders[start[strength[n]]++] = border_at(n);
    f->border_count = BORDERS;
}

/* Most trees are shallow, and steps taken blindly are cheaper than a mispredicted branch. */
static int root_of(forest *f, int cell)
{
    int root = f->parent[f->parent[f->parent[cell]]];
    while (f->parent[root] != root)
        root = f->parent[root];
    return f->parent[cell] = root;
}

static border between_roots(forest *f, border between)
{
    return (border){root_of(f, between.a), root_of(f, between.b)};
}

static void join(forest *f, border roots)
{
    int big = f->regions[roots.a].size >= f->regions[roots.b].size ? roots.a : roots.b;
    int small = roots.a + roots.b - big;
    region *whole = &f->regions[big], part = f->regions[small];
    whole->size += part.size;
    for (int c = 0; c < 3; c++)
        whole->mean[c] += (part.mean[c] - whole->mean[c]) * ((float)part.size / whole->size);
    f->parent[small] = big;
    f->count--;
}

typedef bool (*join_test)(const region *a, const region *b, const float *tolerance);

static bool alike(const region *a, const region *b, const float *tolerance)
{
    return contrast(a, b) * contrast(a, b) < tolerance[a->size] + tolerance[b->size];
}

static bool either_is_speck(const region *a, const region *b,
                            [[maybe_unused]] const float *tolerance)
{
    return MIN(a->size, b->size) < SMALLEST;
}

static inline void visit_borders(forest *f, join_test should_join)
{
    const float *tolerance = tolerances();
    int kept = 0;
    for (int n = 0; n < f->border_count; n++) {
        border roots = between_roots(f, f->borders[n]);
        if (roots.a == roots.b)
            continue;
        if (should_join(&f->regions[roots.a], &f->regions[roots.b], tolerance))
            join(f, roots);
        else
            f->borders[kept++] = roots;
    }
    f->border_count = kept;
}

/* Gives each root its place in order of falling size. There must be no specks. */
static void rank_regions(const forest *f, uint8_t *rank)
{
    uint16_t roots[CELLS / SMALLEST];
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (f->parent[cell] != cell)
            continue;
        int place = count++;
        for (; place && f->regions[roots[place - 1]].size < f->regions[cell].size; place--)
            roots[place] = roots[place - 1];
        roots[place] = cell;
    }
    for (int place = 0; place < count; place++)
        rank[roots[place]] = place;
}

static void drop_repeated_borders(forest *f)
{
    uint8_t rank[CELLS];
    uint64_t seen[CELLS / SMALLEST][CELLS / SMALLEST / 64 + 1] = {};
    rank_regions(f, rank);
    int kept = 0;
    for (int n = 0; n < f->border_count; n++) {
        border roots = between_roots(f, f->borders[n]);
        int low = MIN(rank[roots.a], rank[roots.b]), high = MAX(rank[roots.a], rank[roots.b]);
        f->borders[kept] = roots;
        kept += !(seen[low][high / 64] >> high % 64 & 1);
        seen[low][high / 64] |= UINT64_C(1) << high % 64;
    }
    f->border_count = kept;
}

static float added_error(const region *a, const region *b)
{
    float square = 0;
    for (int c = 0; c < 3; c++)
        square += (a->mean[c] - b->mean[c]) * (a->mean[c] - b->mean[c]);
    return square * a->size * b->size / (a->size + b->size);
}

static void join_closest(forest *f)
{
    border closest = {};
    float least = INFINITY;
    for (int n = 0; n < f->border_count; n++) {
        border roots = between_roots(f, f->borders[n]);
        float error = added_error(&f->regions[roots.a], &f->regions[roots.b]);
        if (roots.a != roots.b && error < least) {
            least = error;
            closest = roots;
        }
    }
    join(f, closest);
}

static size_t derive_segments(lk_canvas *canvas, void *out)
{
    forest *f = lk_canvas_scratch(canvas, sizeof *f);
    plant(f, lk_canvas_toned(canvas));
    sort_borders(f);
    visit_borders(f, alike);
    visit_borders(f, either_is_speck);
    drop_repeated_borders(f);
    while (f->count > LK_PILES)
        join_closest(f);

    lk_segments *segments = out;
    uint8_t rank[CELLS];
    rank_regions(f, rank);
    segments->count = f->count;
    for (int cell = 0; cell < CELLS; cell++)
        segments->label[cell / LK_GRID][cell % LK_GRID] = rank[root_of(f, cell)];
    return sizeof *segments;
}

const lk_segments *lk_canvas_segments(lk_canvas *canvas)
{
    return lk_canvas_derive(canvas, derive_segments, sizeof(lk_segments));
}
