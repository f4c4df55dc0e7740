/* Jing and Baluja's VisualRank is PageRank over the similarities S of pictures:
 *
 *     v = α p + (1 - α) S v,
 *
 * with each column of S scaled to sum to 1, and an empty column replaced by p. It is the share of
 * its time that a walk spends at each picture if it follows links by their strength, and with
 * probability α jumps to a picture drawn from p. Each step of the iteration shrinks the error by a
 * factor of 1 - α.
 *
 * Copies would vouch for each other, so a set of them is one node, with the mean of their links. */
#include "search/visualrank.h"

#include "base/partition.h"

constexpr double usual_alpha = 0.15;
constexpr double least_alpha = 0.001;
constexpr double tolerance = 1e-12;     /* of all ranks together */
constexpr float copy_similarity = 0.6F; /* another view seldom keeps so many keypoints */
constexpr double least_linked = 0.05;   /* of the jumps must land on a linked picture */

typedef struct {
    uint32_t a, b;
    double weight;
} edge;

/* Only the first picture of a set of copies is a node. The others have 0 in every array. */
typedef struct {
    size_t count;
    GArray *edges;
    double *degrees, *jump;
} walk;

bool lk_visualrank_check(const double *alpha, lk_error *error)
{
    return !alpha || (*alpha >= least_alpha && *alpha <= 1) ||
           lk_fail(error, LK_ERROR_USAGE, "alpha is a probability: give one from 0.001 to 1");
}

static uint32_t *find_nodes(const GArray *links, size_t count)
{
    uint32_t *nodes = lk_partition_new(count);
    for (size_t n = 0; n < links->len; n++) {
        lk_link link = g_array_index(links, lk_link, n);
        if (link.similarity >= copy_similarity)
            lk_partition_join(nodes, link.a, link.b);
    }
    for (uint32_t n = 0; n < count; n++)
        nodes[n] = lk_partition_find(nodes, n);
    return nodes;
}

static void add_edges(walk *w, const GArray *links, const uint32_t *nodes)
{
    g_autofree double *sizes = g_new0(double, w->count);
    for (size_t n = 0; n < w->count; n++)
        sizes[nodes[n]]++;
    for (size_t n = 0; n < links->len; n++) {
        lk_link link = g_array_index(links, lk_link, n);
        uint32_t a = nodes[link.a], b = nodes[link.b];
        if (a == b)
            continue;
        edge e = {a, b, link.similarity / (sizes[a] * sizes[b])};
        g_array_append_val(w->edges, e);
        w->degrees[a] += e.weight;
        w->degrees[b] += e.weight;
    }
}

static void set_jump(walk *w, const double *jump, const uint32_t *nodes)
{
    for (size_t n = 0; n < w->count; n++)
        w->jump[nodes[n]] = MAX(w->jump[nodes[n]], jump ? jump[n] : 1);
    double total = 0;
    for (size_t n = 0; n < w->count; n++)
        total += w->jump[n];
    for (size_t n = 0; n < w->count; n++)
        w->jump[n] /= total;
}

/* Returns how much the ranks changed. */
static double step(const walk *w, double alpha, double *ranks, double *followed)
{
    double stranded = 0, change = 0;
    for (size_t n = 0; n < w->count; n++) {
        stranded += w->degrees[n] > 0 ? 0 : ranks[n];
        followed[n] = 0;
    }
    for (size_t n = 0; n < w->edges->len; n++) {
        edge e = g_array_index(w->edges, edge, n);
        followed[e.a] += e.weight * ranks[e.b] / w->degrees[e.b];
        followed[e.b] += e.weight * ranks[e.a] / w->degrees[e.a];
    }
    for (size_t n = 0; n < w->count; n++) {
        double rank = alpha * w->jump[n] + (1 - alpha) * (followed[n] + stranded * w->jump[n]);
        change += fabs(rank - ranks[n]);
        ranks[n] = rank;
    }
    return change;
}

static void iterate(const walk *w, double alpha, double *ranks)
{
    g_autofree double *followed = g_new(double, w->count);
    double error = 2;
    while (error > tolerance) {
        double change = step(w, alpha, ranks, followed);
        error = (1 - alpha) * MIN(error, change / alpha);
    }
}

bool lk_visualrank(const GArray *links, const double *jump, const double *alpha, size_t count,
                   double *ranks)
{
    g_autofree uint32_t *nodes = find_nodes(links, count);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(edge));
    g_autofree double *degrees = g_new0(double, count);
    g_autofree double *shares = g_new0(double, count);
    walk w = {count, edges, degrees, shares};
    add_edges(&w, links, nodes);
    set_jump(&w, jump, nodes);

    double linked = 0;
    for (size_t n = 0; n < count; n++) {
        linked += degrees[n] > 0 ? shares[n] : 0;
        ranks[n] = shares[n];
    }
    bool ranked = linked >= least_linked;
    if (ranked)
        iterate(&w, alpha ? *alpha : usual_alpha, ranks);
    for (size_t n = 0; n < count; n++)
        ranks[n] = ranks[nodes[n]];
    return ranked;
}
