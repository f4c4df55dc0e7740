/* Ranking on manifolds, after Zhou and others. A node shares out its affinity among its nearest
 * neighbours by (1 - d/r)², r being the distance to the first that is left out. So a few close
 * matches take nearly all of it, and many even ones share it. A link is strong if it is mutual:
 *
 *     w_ij = √(a_ij a_ji) + ε (a_ij + a_ji)
 *
 * With D the diagonal of W's row sums and y the seeds, the scores solve (D - αW) f = √D y, which
 * conjugate gradients do in a few passes over the links. */
#include "search/diffusion.h"

#include "base/pool.h"
#include "base/select.h"

#include <math.h>

enum {
    NEIGHBOURS = 20,
    STEPS = 24,
};

constexpr float alpha = 0.9F;
constexpr float one_way = 0.05F;

typedef struct {
    uint32_t to;
    float weight;
} tie;

/* A link's weight is the sum of its two ties, one at each end. */
struct lk_web {
    size_t count;
    tie (*ties)[NEIGHBOURS];
    float *scales; /* 1 / √D */
};

typedef struct {
    tie (*affinities)[NEIGHBOURS];
    size_t count;
    lk_reach_fn reach;
    const void *context;
} survey;

static bool find_neighbours(size_t node, [[maybe_unused]] unsigned worker, void *context)
{
    const survey *s = context;
    g_autofree float *distances = g_new(float, s->count);
    s->reach(s->context, node, distances);
    distances[node] = NAN;
    lk_pick near[NEIGHBOURS + 1];
    size_t found = lk_select_least(distances, s->count, NEIGHBOURS + 1, G_MAXFLOAT, near);
    tie *ties = s->affinities[node];
    float total = 0;
    for (size_t n = 0; n + 1 < found; n++) {
        float rim = near[found - 1].value, closeness = rim > 0 ? 1 - near[n].value / rim : 1;
        ties[n] = (tie){near[n].row, closeness * closeness};
        total += ties[n].weight;
    }
    for (size_t n = 0; total > 0 && n < NEIGHBOURS; n++)
        ties[n].weight /= total;
    return true;
}

static float affinity_to(const tie *ties, size_t node)
{
    for (size_t n = 0; n < NEIGHBOURS; n++)
        if (ties[n].to == node)
            return ties[n].weight;
    return 0;
}

lk_web *lk_web_new(size_t nodes, lk_reach_fn reach, const void *context, unsigned threads)
{
    survey s = {g_malloc0_n(nodes, sizeof *s.affinities), nodes, reach, context};
    lk_parallel(threads, nodes, find_neighbours, &s);

    lk_web web = {nodes, g_malloc_n(nodes, sizeof *web.ties), g_new0(float, nodes)};
    for (size_t node = 0; node < nodes; node++)
        for (size_t n = 0; n < NEIGHBOURS; n++) {
            tie t = s.affinities[node][n];
            float mutual = sqrtf(t.weight * affinity_to(s.affinities[t.to], node));
            t.weight = mutual / 2 + one_way * t.weight;
            web.ties[node][n] = t;
            web.scales[node] += t.weight;
            web.scales[t.to] += t.weight;
        }
    g_free(s.affinities);
    for (size_t node = 0; node < nodes; node++)
        web.scales[node] = web.scales[node] > 0 ? 1 / sqrtf(web.scales[node]) : 1;
    for (size_t node = 0; node < nodes; node++)
        for (tie *t = web.ties[node]; t < web.ties[node] + NEIGHBOURS; t++)
            t->weight *= web.scales[node] * web.scales[t->to];
    return g_memdup2(&web, sizeof web);
}

void lk_web_free(lk_web *web)
{
    if (!web)
        return;
    g_free(web->ties);
    g_free(web->scales);
    g_free(web);
}

/* out = (I - αS) x, where S is W scaled on both sides. */
static void apply(const lk_web *web, const float *x, float *out)
{
    memcpy(out, x, web->count * sizeof *out);
    for (size_t node = 0; node < web->count; node++) {
        float gathered = 0, given = alpha * x[node];
        for (const tie *t = web->ties[node]; t < web->ties[node] + NEIGHBOURS; t++) {
            gathered += t->weight * x[t->to];
            out[t->to] -= t->weight * given;
        }
        out[node] -= alpha * gathered;
    }
}

static double dot(const float *a, const float *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

void lk_web_diffuse(const lk_web *web, float *values)
{
    size_t count = web->count, size = count * sizeof *values;
    g_autofree float *residual = g_memdup2(values, size), *heading = g_memdup2(values, size);
    g_autofree float *image = g_malloc(size);
    memset(values, 0, size);
    double square = dot(residual, residual, count);
    for (int step = 0; step < STEPS && square > 1e-20; step++) {
        apply(web, heading, image);
        float stride = (float)(square / dot(heading, image, count));
        for (size_t i = 0; i < count; i++) {
            values[i] += stride * heading[i];
            residual[i] -= stride * image[i];
        }
        double before = square;
        square = dot(residual, residual, count);
        for (size_t i = 0; i < count; i++)
            heading[i] = residual[i] + (float)(square / before) * heading[i];
    }
    for (size_t i = 0; i < count; i++)
        values[i] = MAX(values[i], 0) * web->scales[i];
}
