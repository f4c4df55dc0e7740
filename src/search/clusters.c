/* The sheet holds the state, the centres and then the forest, which alone grows. */
#include "search/clusters.h"

#include "base/pool.h"
#include "store/cache.h"
#include "store/sheet.h"

#include <float.h>
#include <math.h>
#include <xxhash.h>

enum {
    VERSION = 1,
    ROWS_A_TASK = 64,
};

static char *sheet_path(const lk_db *db, const lk_stored_method *method, const lk_metric *metric)
{
    g_autofree char *name = g_strconcat("clusters-", metric->choice.name, LK_LASTING, nullptr);
    return lk_cache_path(db, method, name);
}

/* The epoch is not part of it: clusters outlive deletions. */
static uint64_t origin(const lk_stored_method *method, const lk_metric *metric)
{
    int64_t facts[] = {VERSION,
                       method->id,
                       method->version,
                       (int64_t)method->size,
                       g_str_hash(metric->choice.name),
                       metric->form ? metric->form->version : 0};
    return XXH3_64bits(facts, sizeof facts);
}

static size_t centres_size(const lk_clusters_state *state)
{
    return sizeof(float) * state->count * state->width;
}

lk_clusters *lk_clusters_load(const lk_db *db, const lk_stored_method *method,
                              const lk_metric *metric)
{
    g_autofree char *path = sheet_path(db, method, metric);
    g_autoptr(GBytes) sheet = lk_sheet_load(path, origin(method, metric));
    if (!sheet)
        return nullptr;
    gsize size;
    const lk_clusters_state *state = g_bytes_get_data(sheet, &size);
    size_t head = sizeof *state + centres_size(state);
    lk_clusters clusters = {metric, *state, g_memdup2(state + 1, centres_size(state)),
                            lk_forest_new(0)};
    g_array_append_vals(clusters.forest, (const char *)state + head, (size - head) / LK_NODE_SIZE);
    return g_memdup2(&clusters, sizeof clusters);
}

void lk_clusters_save(const lk_clusters *clusters, const lk_db *db, const lk_stored_method *method)
{
    g_autofree char *path = sheet_path(db, method, clusters->metric);
    g_autoptr(GString) sheet =
        g_string_new_len((const char *)&clusters->state, sizeof clusters->state);
    g_string_append_len(sheet, (const char *)clusters->centres, centres_size(&clusters->state));
    g_string_append_len(sheet, clusters->forest->data,
                        (gssize)clusters->forest->len * LK_NODE_SIZE);
    lk_sheet_save(path, origin(method, clusters->metric), sheet->str, sheet->len);
}

void lk_clusters_free(lk_clusters *clusters)
{
    g_free(clusters->centres);
    g_array_unref(clusters->forest);
    g_free(clusters);
}

/* A distance that has overflowed must still have a place in a tree. */
static void pick_nearest(const lk_clusters *clusters, const float *vector, size_t want,
                         lk_pick *out)
{
    size_t count = clusters->state.count, size = clusters->state.width * sizeof *vector;
    g_autofree float *distances = g_new(float, count);
    clusters->metric->measure((lk_descriptor){vector, size}, clusters->centres, size, count,
                              distances);
    for (size_t c = 0; c < count; c++)
        distances[c] = distances[c] < FLT_MAX ? distances[c] : FLT_MAX;
    lk_select_least(distances, count, want, INFINITY, out);
}

lk_pick *lk_clusters_rank(const lk_clusters *clusters, const float *vector)
{
    lk_pick *order = g_new(lk_pick, clusters->state.count);
    pick_nearest(clusters, vector, clusters->state.count, order);
    return order;
}

typedef struct {
    const lk_clusters *clusters;
    lk_matrix vectors;
    lk_pick *homes;
} placing;

static bool find_homes(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const placing *p = context;
    for (size_t i = task * ROWS_A_TASK; i < MIN(p->vectors.count, (task + 1) * ROWS_A_TASK); i++)
        pick_nearest(p->clusters, lk_matrix_row(p->vectors, i), 1, &p->homes[i]);
    return true;
}

void lk_clusters_insert(lk_clusters *clusters, lk_matrix vectors, const uint32_t *rows,
                        const lk_key *keys, unsigned threads)
{
    g_autofree lk_pick *homes = g_new(lk_pick, vectors.count);
    lk_parallel(threads, vectors.count / ROWS_A_TASK + 1, find_homes,
                &(placing){clusters, vectors, homes});
    for (size_t i = 0; i < vectors.count; i++) {
        uint32_t row = rows ? rows[i] : (uint32_t)i;
        lk_btree_insert(clusters->forest, homes[i].row,
                        (lk_entry){homes[i].value, row, keys[row].id});
    }
}

lk_range lk_clusters_members(const lk_clusters *clusters, size_t cluster)
{
    return lk_btree_range(clusters->forest, cluster, -INFINITY, INFINITY);
}

float lk_clusters_spread(const lk_clusters *clusters)
{
    double total = 0;
    size_t count = 0;
    for (size_t c = 0; c < clusters->state.count; c++)
        for (lk_range run = lk_clusters_members(clusters, c); lk_range_next(&run);)
            for (size_t i = 0; i < run.count; i++, count++)
                total += run.entries[i].key;
    return (float)(total / (double)count);
}
