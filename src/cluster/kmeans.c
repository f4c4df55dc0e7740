/* Lloyd's algorithm: give each point to its nearest centre, move each centre to the mean of its
 * points, and repeat. Seeding is greedy k-means++: a few points are drawn in proportion to their
 * squared distance from the seeds so far, and the one that lowers the total most is the next.
 *
 * Threads share only the assignment, in which no point depends on another. The sums behind the
 * means are kept by one thread, which visits just the points that moved. */
#include "cluster/kmeans.h"

#include <float.h>

enum {
    SEED = 1,
    POOL_A_CLUSTER = 8, /* seeds are drawn from this many points a cluster */
    LEAST_POOL = 256,
};

static size_t draw(GRand *random, const float *weights, size_t count, double total)
{
    double left = g_rand_double(random) * total;
    size_t i = 0;
    while (i + 1 < count && (left -= weights[i]) >= 0)
        i++;
    return i;
}

/* Lowers `nearest` to whichever of a tile of trials leaves the least total, and returns its place.
 */
static size_t take_best(const lk_targets *pool, const float *squares, float *nearest, double *total)
{
    double totals[LK_TILE] = {};
    for (size_t i = 0; i < pool->count; i++)
        for (size_t t = 0; t < LK_TILE; t++)
            totals[t] += MIN(nearest[i], squares[t * pool->stride + i]);
    size_t best = 0;
    for (size_t t = 1; t < LK_TILE; t++)
        best = totals[t] < totals[best] ? t : best;
    for (size_t i = 0; i < pool->count; i++)
        nearest[i] = MIN(nearest[i], squares[best * pool->stride + i]);
    *total = totals[best];
    return best;
}

static void seed(const lk_points *points, lk_partition *p)
{
    lk_matrix rows = points->source;
    rows.count = MIN(rows.count, MAX(LEAST_POOL, POOL_A_CLUSTER * p->count));
    size_t size = lk_point_size(rows.width), trials[LK_TILE];
    g_autoptr(lk_targets) pool = lk_targets_new(rows, points->origin);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *tile = g_malloc_n(LK_TILE, size);
    g_autofree float *squares = g_new(float, pool->stride *LK_TILE);
    g_autofree float *nearest = g_new(float, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        nearest[i] = FLT_MAX;
    double total = (double)rows.count * FLT_MAX;

    for (size_t c = 0; c < p->count; c++) {
        for (size_t t = 0; t < LK_TILE; t++) {
            trials[t] = draw(random, nearest, rows.count, total);
            memcpy(tile + t * size, lk_point_at(points, trials[t]), size);
        }
        lk_targets_measure(pool, (const lk_point *)tile, squares);
        const float *best = lk_matrix_row(rows, trials[take_best(pool, squares, nearest, &total)]);
        memcpy(p->centres + c * rows.width, best, rows.width * sizeof *best);
    }
}

typedef struct {
    uint32_t clusters, *labels;
} labelling;

static void label(size_t row, const float *squares, void *context)
{
    const labelling *l = context;
    l->labels[row] = lk_product()->least(squares, l->clusters);
}

/* Gives each point the number of the nearest of `centres`. */
static void assign(const lk_points *points, lk_matrix centres, unsigned threads, uint32_t *labels)
{
    g_autoptr(lk_targets) targets = lk_targets_new(centres, points->origin);
    lk_points_compare(points, points->source.count, targets, threads, label,
                      &(labelling){(uint32_t)centres.count, labels});
}

/* A row joins the cluster if `sign` is 1, and leaves it if -1. */
static void tally(lk_partition *p, double *sums, lk_matrix rows, size_t row, int sign)
{
    const float *values = lk_matrix_row(rows, row);
    sums += p->labels[row] * rows.width;
    for (size_t i = 0; i < rows.width; i++)
        sums[i] += (double)sign * values[i];
    p->sizes[p->labels[row]] += (size_t)sign;
}

static void tally_afresh(lk_partition *p, double *sums, lk_matrix rows)
{
    memset(sums, 0, p->count * rows.width * sizeof *sums);
    memset(p->sizes, 0, p->count * sizeof *p->sizes);
    for (size_t r = 0; r < rows.count; r++)
        tally(p, sums, rows, r, 1);
}

static bool move_rows(lk_partition *p, double *sums, lk_matrix rows, const uint32_t *labels)
{
    bool moved = false;
    for (size_t r = 0; r < rows.count; r++)
        if (labels[r] != p->labels[r]) {
            tally(p, sums, rows, r, -1);
            p->labels[r] = labels[r];
            tally(p, sums, rows, r, 1);
            moved = true;
        }
    return moved;
}

/* An empty cluster's centre stays where it is. */
static void take_means(lk_partition *p, const double *sums, size_t width)
{
    for (size_t c = 0; c < p->count; c++)
        for (size_t i = c * width; p->sizes[c] && i < (c + 1) * width; i++)
            p->centres[i] = (float)(sums[i] / (double)p->sizes[c]);
}

lk_partition *lk_kmeans(const lk_points *points, size_t clusters, int rounds, unsigned threads)
{
    lk_matrix rows = points->source;
    lk_partition p = {clusters, g_new(float, rows.width *clusters), g_new(size_t, clusters),
                      g_new(uint32_t, rows.count)};
    lk_matrix centres = {p.centres, clusters, rows.width};
    g_autofree double *sums = g_new(double, rows.width *clusters);
    g_autofree uint32_t *labels = g_new(uint32_t, rows.count);

    seed(points, &p);
    assign(points, centres, threads, p.labels);
    tally_afresh(&p, sums, rows);
    for (bool moved = true; moved && --rounds > 0;) {
        take_means(&p, sums, rows.width);
        assign(points, centres, threads, labels);
        moved = move_rows(&p, sums, rows, labels);
    }
    /* What rows that left have rounded away could take a mean of zeros below zero. */
    tally_afresh(&p, sums, rows);
    take_means(&p, sums, rows.width);
    return g_memdup2(&p, sizeof p);
}

void lk_partition_free(lk_partition *partition)
{
    g_free(partition->centres);
    g_free(partition->sizes);
    g_free(partition->labels);
    g_free(partition);
}
