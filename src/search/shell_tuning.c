/* Rows of the collection serve as queries, each left out of its own results. A shell gives them a
 * mean distance D to their best results, for E rows examined. It is judged on the scale from
 * k-means alone (the nearest cluster, whole) to the scan, which bounds both:
 *
 *   gain = (D_kmeans - D) / (D_kmeans - D_scan)  -  PRICE (E - E_kmeans) / (E_scan - E_kmeans)
 *
 * The climb starts with c_same at the mean key and c_diff at 0. It takes the best c_same on a
 * ladder of values, then the best c_diff and reach, and repeats until nothing gains. Those two move
 * together, since neither does any good without the other.
 *
 * Each query's true neighbours are found once, so judging a shell measures no distance. */
#include "search/shell_tuning.h"

#include "base/pool.h"
#include "search/shell.h"

#include <float.h>
#include <math.h>

enum {
    PRICE = 8,
    RESULTS = 10,
    NEIGHBOURS = 256, /* a result beyond these counts as the last of them */
    PAIRS = 1 << 24,  /* to measure, as far as the next two allow */
    FEWEST_QUERIES = 128,
    MOST_QUERIES = 1024,
    QUERIES_A_TASK = 16,
    BLOCK_BYTES = 1 << 17, /* of rows, which stay in the cache for all of a task's queries */
    C_RUNGS = 12,          /* from twice the mean key down to a twentieth of it */
    REACH_RUNGS = 22,      /* from 2 down to 1.008 */
};

constexpr float c_step = 0.707F;
constexpr float reach_step = 0.794F;
/* When k-means alone is closer than this to the scan, what is left is worth little. */
constexpr double least_gap = 0.01;

typedef struct {
    float distance, key;
    uint32_t place; /* of its cluster in the query's order */
} neighbour;

typedef struct {
    lk_pick *order; /* of the clusters */
    neighbour neighbours[NEIGHBOURS];
    size_t count;
} query;

typedef struct {
    double distance, examined;
} outcome;

typedef struct {
    const lk_clusters *clusters;
    lk_matrix all;
    const uint32_t *rows; /* of the queries */
    const lk_pick *homes; /* each row's key and cluster */
    query *queries;
    size_t count;
    outcome kmeans, scan;
    lk_shell best;
    double gain;
} trial;

static lk_pick *find_homes(const lk_clusters *clusters, size_t rows)
{
    lk_pick *homes = g_new(lk_pick, rows);
    for (uint32_t c = 0; c < clusters->state.count; c++)
        for (lk_range run = lk_clusters_members(clusters, c); lk_range_next(&run);)
            for (size_t i = 0; i < run.count; i++)
                homes[run.entries[i].row] = (lk_pick){run.entries[i].key, c};
    return homes;
}

static void note_neighbours(const trial *t, size_t n, float *distances)
{
    query *q = &t->queries[n];
    q->order = lk_clusters_rank(t->clusters, lk_matrix_row(t->all, t->rows[n]));
    g_autofree uint32_t *places = g_new(uint32_t, t->clusters->state.count);
    for (uint32_t place = 0; place < t->clusters->state.count; place++)
        places[q->order[place].row] = place;

    lk_pick nearest[NEIGHBOURS];
    distances[t->rows[n]] = NAN;
    q->count = lk_select_least(distances, t->all.count, NEIGHBOURS, FLT_MAX, nearest);
    for (size_t i = 0; i < q->count; i++) {
        lk_pick home = t->homes[nearest[i].row];
        q->neighbours[i] = (neighbour){nearest[i].value, home.value, places[home.row]};
    }
}

static bool scan_for_queries(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const trial *t = context;
    size_t first = task * QUERIES_A_TASK, count = MIN(QUERIES_A_TASK, t->count - first);
    size_t rows = t->all.count, size = t->all.width * sizeof(float), block = BLOCK_BYTES / size + 1;
    g_autofree float *distances = g_new(float, rows *count);
    for (size_t r = 0; r < rows; r += block)
        for (size_t i = 0; i < count; i++)
            t->clusters->metric->measure(
                (lk_descriptor){lk_matrix_row(t->all, t->rows[first + i]), size},
                lk_matrix_row(t->all, r), size, MIN(block, rows - r), distances + i * rows + r);
    for (size_t i = 0; i < count; i++)
        note_neighbours(t, first + i, distances + i * rows);
    return true;
}

/* With no shell, that of the scan. */
static double sum_distances(const query *q, const lk_shell *shell)
{
    double sum = 0, last = 0;
    size_t found = 0;
    for (const neighbour *n = q->neighbours; n < q->neighbours + q->count && found < RESULTS; n++) {
        last = n->distance;
        if (!shell || lk_window_holds(lk_shell_window(*shell, q->order, n->place), n->key)) {
            sum += last;
            found++;
        }
    }
    return sum + last * (double)(RESULTS - found);
}

static size_t count_examined(const lk_clusters *clusters, const query *q, lk_shell shell)
{
    size_t count = 0;
    for (size_t n = 0; n < clusters->state.count; n++) {
        lk_window window = lk_shell_window(shell, q->order, n);
        if (!lk_window_is_open(window))
            break;
        lk_range run = lk_btree_range(clusters->forest, q->order[n].row, window.low, window.high);
        while (lk_range_next(&run))
            count += run.count;
    }
    return count;
}

static outcome play(const trial *t, const lk_shell *shell)
{
    outcome total = {};
    for (const query *q = t->queries; q < t->queries + t->count; q++) {
        total.distance += sum_distances(q, shell);
        total.examined += (double)(shell ? count_examined(t->clusters, q, *shell) : t->all.count);
    }
    return total;
}

/* Keeps the shell if it is the best so far. False if it costs too much for a wider one to be. */
static bool try_shell(trial *t, lk_shell shell)
{
    outcome got = play(t, &shell);
    double gap = MAX(t->kmeans.distance - t->scan.distance, least_gap * t->scan.distance);
    double cost =
        PRICE * (got.examined - t->kmeans.examined) / (t->scan.examined - t->kmeans.examined);
    double gain = (t->kmeans.distance - got.distance) / gap - cost;
    if (gain > t->gain) {
        t->gain = gain;
        t->best = shell;
    }
    return 1 - cost > t->gain;
}

static float rung(float top, float step, int n)
{
    while (n--)
        top *= step;
    return top;
}

static void climb(trial *t)
{
    float widest = 2 * t->clusters->state.first_spread;
    for (int c = 0; c < C_RUNGS; c++)
        try_shell(t, (lk_shell){rung(widest, c_step, c), t->best.c_diff, t->best.reach});
    for (int c = 0; c < C_RUNGS; c++)
        for (int r = REACH_RUNGS; r-- > 0;)
            if (!try_shell(t, (lk_shell){t->best.c_same, rung(widest, c_step, c),
                                         1 + rung(1, reach_step, r)}))
                break;
}

lk_shell lk_shell_tune(const lk_clusters *clusters, lk_matrix all, const GArray *order,
                       unsigned threads)
{
    size_t count = MIN(order->len, CLAMP(PAIRS / all.count, FEWEST_QUERIES, MOST_QUERIES));
    g_autofree lk_pick *homes = find_homes(clusters, all.count);
    g_autofree query *queries = g_new(query, count);
    trial t = {clusters,
               all,
               (const void *)order->data,
               homes,
               queries,
               count,
               .best = {clusters->state.first_spread, 0, 2},
               .gain = -INFINITY};
    lk_parallel(threads, (count - 1) / QUERIES_A_TASK + 1, scan_for_queries, &t);
    t.kmeans = play(&t, &LK_NEAREST_CLUSTER);
    t.scan = play(&t, nullptr);

    try_shell(&t, t.best);
    for (double before = -INFINITY; t.gain > before; climb(&t))
        before = t.gain;
    for (size_t n = 0; n < count; n++)
        g_free(queries[n].order);
    return t.best;
}
