/* For n points in K clusters, with W the sum of squared distances to their own centres:
 *
 *   silhouette         high   mean of (b - a) / max(a, b): a is a point's mean distance to the rest
 *                             of its cluster, b that to the nearest other cluster
 *   Davies-Bouldin     low    mean over i of the greatest (sᵢ + sⱼ) / ‖cᵢ - cⱼ‖: s is a cluster's
 *                             mean distance to its centre c
 *   Calinski-Harabasz  high   (B / (K - 1)) / (W / (n - K)): B is the total scatter less W
 *   Dunn               high   least distance across clusters over the greatest within one
 *   Xie-Beni           low    W / (n min ‖cᵢ - cⱼ‖²)
 *
 * Silhouette and Dunn would need every pair, so they take the pairs that hold a leading point.
 *
 * Left free, the indexes choose two to four clusters of photos, which saves a search nothing. The
 * candidates therefore run from √n / 2 to 2 √n, around the size at which measuring the centres
 * costs as much as measuring one cluster. */
#include "cluster/validity.h"

#include "base/select.h"
#include "kernel/distance.h"

#include <math.h>

enum {
    PROBES = 512,
    ROWS_A_CLUSTER = 16,
    TRIAL_ROUNDS = 8,
};

/* Multiples of √n. */
static const double candidates[] = {0.5, 0.7, 1, 1.4, 2};

static const struct {
    const char *name;
    double sign; /* of a change for the better */
} indexes[LK_VALIDITY_INDEXES] = {
    [LK_SILHOUETTE] = {"silhouette", 1},
    [LK_DAVIES_BOULDIN] = {"Davies-Bouldin", -1},
    [LK_CALINSKI_HARABASZ] = {"Calinski-Harabasz", 1},
    [LK_DUNN] = {"Dunn", 1},
    [LK_XIE_BENI] = {"Xie-Beni", -1},
};

const char *lk_validity_name(lk_validity index)
{
    return indexes[index].name;
}

typedef struct {
    const lk_partition *partition;
    size_t count;
    struct {
        double silhouette;
        float across, within;
    } found[PROBES];
} probing;

static void probe(size_t row, const float *squares, void *context)
{
    probing *job = context;
    const lk_partition *p = job->partition;
    uint32_t own = p->labels[row];
    g_autofree double *sums = g_new0(double, p->count);
    float across = INFINITY, within = 0;
    for (size_t r = 0; r < job->count; r++) {
        float distance = r == row ? 0 : sqrtf(squares[r]);
        sums[p->labels[r]] += distance;
        if (p->labels[r] == own)
            within = MAX(within, distance);
        else
            across = MIN(across, distance);
    }
    double a = sums[own] / (double)(p->sizes[own] - 1), b = INFINITY;
    for (size_t c = 0; c < p->count; c++)
        if (c != own && p->sizes[c])
            b = MIN(b, sums[c] / (double)p->sizes[c]);
    job->found[row].silhouette = p->sizes[own] > 1 ? (b - a) / MAX(a, b) : 0;
    job->found[row].across = across;
    job->found[row].within = within;
}

static void score_pairs(const lk_points *points, const lk_partition *p, unsigned threads,
                        double *scores)
{
    probing job = {.partition = p, .count = points->source.count};
    size_t probes = MIN(PROBES, job.count);
    g_autoptr(lk_targets) all = lk_targets_new(points->source, points->origin);
    lk_points_compare(points, probes, all, threads, probe, &job);
    double sum = 0, across = INFINITY, within = 0;
    for (size_t r = 0; r < probes; r++) {
        sum += job.found[r].silhouette;
        across = MIN(across, job.found[r].across);
        within = MAX(within, job.found[r].within);
    }
    scores[LK_SILHOUETTE] = sum / (double)probes;
    scores[LK_DUNN] = across / within;
}

/* Fills in each cluster's mean distance to its centre, and returns W. */
static double measure_spreads(lk_matrix rows, const lk_partition *p, double *spreads)
{
    double scatter = 0;
    for (size_t r = 0; r < rows.count; r++) {
        size_t own = p->labels[r];
        float gap;
        lk_distance()->l2(lk_matrix_row(rows, r), p->centres + own * rows.width, 1, rows.width,
                          &gap);
        spreads[own] += gap / (double)p->sizes[own];
        scatter += (double)gap * gap;
    }
    return scatter;
}

/* B needs no grand mean: it is Σ nᵢ nⱼ ‖cᵢ - cⱼ‖² / 2n over all i and j. */
static void score_centres(lk_matrix rows, const lk_partition *p, double *scores)
{
    g_autofree double *spreads = g_new0(double, p->count);
    g_autofree float *gaps = g_new(float, p->count);
    double n = (double)rows.count, within = measure_spreads(rows, p, spreads);
    double between = 0, overlaps = 0, closest = INFINITY, filled = 0;
    for (size_t i = 0; i < p->count; i++) {
        if (!p->sizes[i])
            continue;
        lk_distance()->l2(p->centres + i * rows.width, p->centres, p->count, rows.width, gaps);
        double overlap = 0;
        for (size_t j = 0; j < p->count; j++)
            if (j != i && p->sizes[j]) {
                between += (double)(p->sizes[i] * p->sizes[j]) * gaps[j] * gaps[j] / (2 * n);
                overlap = MAX(overlap, (spreads[i] + spreads[j]) / gaps[j]);
                closest = MIN(closest, gaps[j]);
            }
        overlaps += overlap;
        filled++;
    }
    scores[LK_DAVIES_BOULDIN] = overlaps / filled;
    scores[LK_CALINSKI_HARABASZ] = between / (filled - 1) / (within / (n - filled));
    scores[LK_XIE_BENI] = within / (n * closest * closest);
}

void lk_validity_score(const lk_points *points, const lk_partition *partition, unsigned threads,
                       double scores[LK_VALIDITY_INDEXES])
{
    score_pairs(points, partition, threads, scores);
    score_centres(points->source, partition, scores);
}

static size_t candidate(size_t n, size_t population)
{
    return (size_t)ceil(candidates[n] * sqrt((double)population));
}

size_t lk_validity_sample_size(size_t population)
{
    return ROWS_A_CLUSTER * candidate(G_N_ELEMENTS(candidates) - 1, population);
}

/* A choice that has a majority is also the median, which settles the case where none has. */
static size_t count_votes(const uint32_t *votes)
{
    float choices[LK_VALIDITY_INDEXES];
    lk_pick lower[LK_VALIDITY_INDEXES / 2 + 1];
    for (size_t i = 0; i < LK_VALIDITY_INDEXES; i++)
        choices[i] = (float)votes[i];
    lk_select_least(choices, LK_VALIDITY_INDEXES, G_N_ELEMENTS(lower), INFINITY, lower);
    return votes[lower[G_N_ELEMENTS(lower) - 1].row];
}

size_t lk_validity_vote(lk_matrix sample, size_t population, unsigned threads,
                        uint32_t votes[LK_VALIDITY_INDEXES])
{
    g_autoptr(lk_points) points = lk_points_new(sample, threads);
    double best[LK_VALIDITY_INDEXES], scores[LK_VALIDITY_INDEXES];
    for (size_t n = 0; n < G_N_ELEMENTS(candidates); n++) {
        /* Every index is perfect when each point is a cluster. */
        size_t clusters = MIN(candidate(n, population), sample.count / 4 + 1);
        g_autoptr(lk_partition) trial = lk_kmeans(points, clusters, TRIAL_ROUNDS, threads);
        lk_validity_score(points, trial, threads, scores);
        for (size_t i = 0; i < LK_VALIDITY_INDEXES; i++) {
            double merit = clusters > 1 ? fmax(indexes[i].sign * scores[i], -INFINITY) : -INFINITY;
            if (n == 0 || merit > best[i]) {
                best[i] = merit;
                votes[i] = (uint32_t)clusters;
            }
        }
    }
    return count_votes(votes);
}
