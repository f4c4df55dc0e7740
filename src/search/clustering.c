/* Centres are made once and then stay put: a new row joins the tree of the nearest, and a deleted
 * one leaves its tree. When the collection has drifted from what they were made for, all is made
 * anew.
 *
 * Samples are the distinct vectors with the least hashes. So a fresh clustering depends on which
 * vectors there are, and not on the order they came in. */
#include "search/clustering.h"

#include "search/shell_tuning.h"

#include <math.h>
#include <xxhash.h>

enum {
    ROWS_A_CLUSTER = 64, /* in the sample that the centres are made from */
    ROUNDS = 15,
};

/* Drift: changes as a share of the first rows, and the mean key as a multiple of the first. */
constexpr double most_changes = 0.5;
constexpr double most_spread = 1.1;

typedef struct {
    uint64_t hash;
    uint32_t row;
} ticket;

static int by_hash(const void *a, const void *b)
{
    uint64_t x = ((const ticket *)a)->hash, y = ((const ticket *)b)->hash;
    return (x > y) - (x < y);
}

/* One row for each distinct vector, in the order of their hashes. */
static GArray *shuffle(lk_matrix all)
{
    g_autofree ticket *tickets = g_new(ticket, all.count);
    for (uint32_t r = 0; r < all.count; r++)
        tickets[r] = (ticket){XXH3_64bits(lk_matrix_row(all, r), all.width * sizeof(float)), r};
    qsort(tickets, all.count, sizeof *tickets, by_hash);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || tickets[i].hash != tickets[i - 1].hash)
            g_array_append_val(rows, tickets[i].row);
    return rows;
}

static void make_unit(float *vector, size_t width)
{
    double square = 0;
    for (size_t i = 0; i < width; i++)
        square += (double)vector[i] * vector[i];
    for (size_t i = 0; square > 0 && i < width; i++)
        vector[i] = (float)(vector[i] / sqrt(square));
}

/* k-means is Euclidean, which suits the cosine only among vectors of one length. */
static float *take_sample(lk_matrix all, const GArray *order, size_t count, const lk_metric *metric)
{
    float *sample = g_new(float, all.width *count);
    for (size_t i = 0; i < count; i++) {
        const float *row = lk_matrix_row(all, g_array_index(order, uint32_t, i));
        memcpy(sample + i * all.width, row, all.width * sizeof *row);
        if (metric == &lk_metric_cosine)
            make_unit(sample + i * all.width, all.width);
    }
    return sample;
}

static void choose_count(lk_clusters *clusters, lk_matrix all, const GArray *order,
                         unsigned threads)
{
    size_t count = MIN(order->len, lk_validity_sample_size(order->len));
    g_autofree float *sample = take_sample(all, order, count, clusters->metric);
    clusters->state.count = (uint32_t)lk_validity_vote((lk_matrix){sample, count, all.width},
                                                       order->len, threads, clusters->state.votes);
}

static void find_centres(lk_clusters *clusters, lk_matrix all, const GArray *order,
                         unsigned threads)
{
    size_t count = MIN(order->len, (size_t)ROWS_A_CLUSTER * clusters->state.count);
    g_autofree float *sample = take_sample(all, order, count, clusters->metric);
    g_autoptr(lk_points) points = lk_points_new((lk_matrix){sample, count, all.width}, threads);
    g_autoptr(lk_partition) partition = lk_kmeans(points, clusters->state.count, ROUNDS, threads);
    clusters->centres = g_steal_pointer(&partition->centres);
}

static lk_clusters *make(lk_corpus *corpus, const lk_metric *metric)
{
    const lk_descriptor *loaded = lk_corpus_load(corpus, metric->form);
    if (!loaded)
        return nullptr;
    unsigned threads = corpus->view->threads;
    lk_matrix all = {loaded->data, corpus->count, loaded->size / sizeof(float)};
    g_autoptr(GArray) order = shuffle(all);
    lk_clusters *clusters = g_new(lk_clusters, 1);
    *clusters = (lk_clusters){metric, .state = {.first_rows = all.count, .width = all.width}};
    choose_count(clusters, all, order, threads);
    find_centres(clusters, all, order, threads);
    clusters->forest = lk_forest_new(clusters->state.count);
    lk_clusters_insert(clusters, all, nullptr, corpus->keys, threads);
    clusters->state.first_spread = lk_clusters_spread(clusters);
    clusters->state.shell = lk_shell_tune(clusters, all, order, threads);
    return clusters;
}

typedef struct {
    const lk_corpus *corpus;
    bool *held; /* by row */
    size_t deleted;
} census;

static int by_id(const void *id, const void *key)
{
    int64_t x = *(const int64_t *)id, y = ((const lk_key *)key)->id;
    return (x > y) - (x < y);
}

/* Rows are numbered by id, so a deletion moves up all that follow. */
static bool renumber(lk_entry *entry, void *context)
{
    census *c = context;
    const lk_key *keys = c->corpus->keys;
    if (entry->row >= c->corpus->count || keys[entry->row].id != entry->id) {
        const lk_key *key = bsearch(&entry->id, keys, c->corpus->count, sizeof *keys, by_id);
        c->deleted += !key;
        if (!key)
            return false;
        entry->row = (uint32_t)(key - keys);
    }
    return c->held[entry->row] = true;
}

/* Takes what is gone out of the trees, and returns the rows that they lack. */
static GArray *sweep(lk_clusters *clusters, const lk_corpus *corpus)
{
    g_autofree bool *held = g_new0(bool, corpus->count);
    census c = {corpus, held, 0};
    for (size_t tree = 0; tree < clusters->state.count; tree++)
        lk_btree_sweep(clusters->forest, tree, renumber, &c);
    GArray *lacking = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t row = 0; row < corpus->count; row++)
        if (!held[row])
            g_array_append_val(lacking, row);
    clusters->state.changes += c.deleted + lacking->len;
    return lacking;
}

static bool add_rows(lk_clusters *clusters, lk_corpus *corpus, const uint32_t *rows, size_t count)
{
    size_t width = clusters->state.width;
    g_autofree float *vectors = g_new(float, width *count);
    for (size_t i = 0; i < count; i++)
        if (!lk_corpus_fetch(corpus, clusters->metric->form, rows[i], vectors + i * width))
            return false;
    lk_clusters_insert(clusters, (lk_matrix){vectors, count, width}, rows, corpus->keys,
                       corpus->view->threads);
    return true;
}

/* False, leaving the clusters useless, if the collection has drifted. */
static bool catch_up(lk_clusters *clusters, lk_corpus *corpus)
{
    const lk_clusters_state *state = &clusters->state;
    g_autoptr(GArray) lacking = sweep(clusters, corpus);
    return state->changes <= most_changes * state->first_rows &&
           add_rows(clusters, corpus, (const void *)lacking->data, lacking->len) &&
           lk_clusters_spread(clusters) <= most_spread * state->first_spread;
}

static void *bring_up_to_date(lk_corpus *corpus, const void *metric)
{
    const lk_stored_method *method = corpus->method;
    int64_t last_id = corpus->keys[corpus->count - 1].id;
    lk_clusters *clusters = lk_clusters_load(corpus->view->db, method, metric);
    if (clusters && clusters->state.epoch == method->epoch && clusters->state.last_id == last_id &&
        clusters->state.rows == corpus->count)
        return clusters;

    if (clusters && !catch_up(clusters, corpus))
        g_clear_pointer(&clusters, lk_clusters_free);
    if (!clusters && !(clusters = make(corpus, metric)))
        return nullptr;
    clusters->state.epoch = method->epoch;
    clusters->state.last_id = last_id;
    clusters->state.rows = (uint32_t)corpus->count;
    if (lk_db_ok(corpus->view->db, nullptr))
        lk_clusters_save(clusters, corpus->view->db, method);
    return clusters;
}

bool lk_clustering_suits(const lk_term *term, lk_error *error)
{
    return term->corpus->method->traits & LK_VECTOR ||
           lk_fail(error, LK_ERROR_USAGE,
                   "only vectors can be clustered, and the method %s gives sets; use --via auto",
                   term->corpus->method->name);
}

const lk_clusters *lk_clustering_of(const lk_term *term)
{
    static const lk_keepsake clusters = {bring_up_to_date, (GDestroyNotify)lk_clusters_free};
    return term->corpus->count ? lk_corpus_keep(term->corpus, &clusters, term->metric) : nullptr;
}
