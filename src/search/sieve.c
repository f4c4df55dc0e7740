/* A sweep gives each row that it reports a least and a most distance. The k-th lowest of the most
 * is a ceiling that no result can be above, and it falls as the sweep goes on, with no true
 * distance taken. The rows whose least is still below it at the end are few, and those are
 * measured.
 *
 * A query that leaves too many, as on rows that no one grid suits, is left for another way. */
#include "search/sieve.h"

#include "base/pool.h"
#include "kernel/sweep.h"
#include "search/space.h"

#include <stdatomic.h>

enum {
    SLABS_A_TASK = 8,
    GROUP = 256, /* queries in one pass over the slabs */
    LONG_PASS = 64,
    LONGEST_RANKING = 2048,
    BYTES_A_THREAD = 4 << 20, /* less is not worth starting one */
};

static_assert((int)LK_SLAB == LK_RUN);

typedef struct {
    lk_errand *errand;
    GMutex lock;
    lk_ranking caps; /* of the most distances */
    GArray *leads;   /* lk_pick, of the least; NULL once there were too many */
} net;

typedef struct {
    lk_corpus *corpus;
    lk_space space;
    lk_slab_form form;
    const char *slabs, *last_slab; /* the full ones, and the one that is filling */
    const lk_originals *originals;
    size_t most_leads;

    size_t count; /* of queries in this pass */
    float *points;
    char **scratch; /* for each thread */
    _Atomic float ceilings[GROUP];
    net nets[GROUP];
} sieve;

static void encode_slab(const void *context, const float *vectors, size_t count, void *slab)
{
    const sieve *s = context;
    size_t width = s->form.width;
    bool as_they_are = width == s->space.width && !s->space.unit;
    g_autofree float *scratch = g_new(float, (as_they_are ? 2 : 2 + count) * width);
    float *points = scratch + 2 * width;
    for (size_t r = 0; !as_they_are && r < count; r++)
        if (!lk_space_place(s->space, vectors + r * s->space.width, width, points + r * width))
            points[r * width] = NAN;
    lk_grid()->encode(as_they_are ? vectors : points, count, s->form, scratch, slab);
}

/* A slab that is not yet full has a file to itself, which is made anew as it grows. */
static const char *open_slabs(const sieve *s, const lk_metric *metric, size_t first, size_t end)
{
    if (first == end)
        return "";
    g_autofree char *name =
        g_strconcat(metric->choice.name, first ? ".last" : "", ".slabs", nullptr);
    lk_column_spec spec = {name,
                           .version = first ? (int64_t)end : 1,
                           .size = lk_slab_size(s->form.width),
                           .encode_run = encode_slab,
                           .context = s,
                           .by_run = true,
                           .first_id = s->corpus->keys[first].id,
                           .last_id = s->corpus->keys[end - 1].id};
    const lk_cached *slabs = lk_corpus_records(s->corpus, &spec);
    return slabs->size >= lk_round_up(end - first, LK_SLAB) / LK_SLAB * spec.size ? slabs->data
                                                                                  : nullptr;
}

static void drop_leads_above(GArray *leads, float ceiling)
{
    lk_pick *picks = (void *)leads->data;
    guint kept = 0;
    for (guint i = 0; i < leads->len; i++)
        if (picks[i].value <= ceiling)
            picks[kept++] = picks[i];
    g_array_set_size(leads, kept);
}

static void take(net *n, uint32_t row, float least, float most, size_t most_leads)
{
    g_array_append_val(n->leads, ((lk_pick){least, row}));
    if (most < n->caps.ceiling)
        lk_ranking_propose(&n->caps, row, most);
    if (n->leads->len < 2 * most_leads)
        return;
    drop_leads_above(n->leads, n->caps.ceiling);
    if (n->leads->len > most_leads)
        g_clear_pointer(&n->leads, g_array_unref);
}

typedef struct {
    sieve *sieve;
    size_t first; /* row of the slab */
} sweeper;

static void found(void *context, size_t query, size_t row, float least, float most)
{
    const sweeper *w = context;
    sieve *s = w->sieve;
    net *n = &s->nets[query];
    g_mutex_lock(&n->lock);
    if (n->leads)
        take(n, (uint32_t)(w->first + row), lk_space_distance(s->space, least, -1),
             lk_space_distance(s->space, most, 1), s->most_leads);
    atomic_store_explicit(&s->ceilings[query],
                          n->leads ? lk_space_gap(s->space, n->caps.ceiling) : 0,
                          memory_order_relaxed);
    g_mutex_unlock(&n->lock);
}

/* False if none of the slab's rows is shown. */
static bool mark_shown(const lk_corpus *corpus, size_t first, uint32_t *shown)
{
    size_t rows = MIN(LK_SLAB, corpus->count - first);
    if (rows == LK_SLAB && !corpus->view->hidden)
        return memset(shown, 0xFF, LK_SLAB / 8) != nullptr;
    uint32_t any = 0;
    for (size_t r = 0; r < rows; r++)
        any |= shown[r / 32] |= (uint32_t)lk_view_shows(corpus->view, corpus->keys[first + r].item)
                                << r % 32;
    return any;
}

static void sweep_slab(sieve *s, size_t number, unsigned worker)
{
    size_t width = s->form.width, first = number * LK_SLAB, strip = (size_t)2 * LK_LANES * width;
    if (!s->scratch[worker])
        s->scratch[worker] = g_aligned_alloc0(
            1, strip + lk_round_up(s->count, LK_SWEEP_TILE) * (sizeof(lk_probe) + width), 64);
    bool full = first + LK_SLAB <= s->corpus->count;
    lk_sweep_job job = {
        .form = s->form,
        .slab = (const void *)(full ? s->slabs + number * lk_slab_size(width) : s->last_slab),
        .probes = (const void *)(s->scratch[worker] + strip),
        .count = s->count,
        .ceilings = s->ceilings,
        .scratch = s->scratch[worker],
        .found = found,
        .context = &(sweeper){s, first},
    };
    if (!mark_shown(s->corpus, first, job.shown))
        return;
    for (size_t q = 0; q < s->count; q++)
        lk_grid()->aim(s->points + q * width, job.slab, s->form, lk_probe_at(job.probes, width, q));
    lk_sweep()->run(&job);
}

static bool sweep_slabs(size_t task, unsigned worker, void *context)
{
    sieve *s = context;
    for (size_t n = task * SLABS_A_TASK;
         n < (task + 1) * SLABS_A_TASK && n * LK_SLAB < s->corpus->count; n++)
        sweep_slab(s, n, worker);
    return true;
}

static bool haul(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    sieve *s = context;
    net *n = &s->nets[task];
    if (n->leads) {
        lk_ranking_settle(&n->caps);
        drop_leads_above(n->leads, n->caps.ceiling);
        lk_errand_follow(n->errand, s->originals, (void *)n->leads->data, n->leads->len);
        g_array_unref(n->leads);
    }
    lk_ranking_clear(&n->caps);
    g_mutex_clear(&n->lock);
    return true;
}

static void cast(sieve *s, lk_errand *errand)
{
    const lk_ranking *ranking = errand->ranking;
    float *point = s->points + s->count * s->form.width;
    if (errand->done || !lk_space_place(s->space, errand->term->query.data, s->form.width, point))
        return;
    s->ceilings[s->count] = lk_space_gap(s->space, ranking->ceiling);
    s->nets[s->count++] =
        (net){errand, .leads = g_array_new(FALSE, FALSE, sizeof(lk_pick)),
              .caps = lk_ranking_start(s->corpus, ranking->limit, ranking->ceiling, ranking->bar)};
}

/* In a long pass, the slabs take turns in memory with what the results need. */
static void make_room(const sieve *s)
{
    if (s->count >= LONG_PASS)
        lk_corpus_rest(s->corpus);
}

static void make_pass(sieve *s, unsigned threads)
{
    size_t work = s->corpus->count * s->form.width * s->count;
    g_autofree char **scratch = s->scratch = g_new0(char *, threads);
    make_room(s);
    lk_parallel(MIN(threads, 1 + work / BYTES_A_THREAD),
                (s->corpus->count - 1) / LK_SLAB / SLABS_A_TASK + 1, sweep_slabs, s);
    for (unsigned i = 0; i < threads; i++)
        g_aligned_free(scratch[i]);
    make_room(s);
    lk_parallel(threads, s->count, haul, s);
    s->count = 0;
}

static bool open_sieve(sieve *s, const lk_errand *errand)
{
    size_t rows = s->corpus->count, full = rows / LK_SLAB * LK_SLAB, limit = errand->ranking->limit;
    if (!lk_space_of(errand->term, &s->space) || limit > MIN(LONGEST_RANKING, rows / 4))
        return false;
    s->form = (lk_slab_form){lk_round_up(s->space.width, LK_LANES), s->space.l1};
    s->most_leads = 16 * limit + MAX(LK_SLAB, rows / 256);
    s->slabs = open_slabs(s, errand->term->metric, 0, full);
    s->last_slab = open_slabs(s, errand->term->metric, full, rows);
    return s->slabs && s->last_slab;
}

void lk_sieve(lk_errand *errands, size_t count, const lk_originals *originals, unsigned threads)
{
    sieve s = {errands->term->corpus, .originals = originals};
    for (; count && errands->done; count--)
        errands++;
    if (!count || !open_sieve(&s, errands))
        return;
    s.points = g_new(float, MIN(count, GROUP) * s.form.width);
    for (size_t n = 0; n < count; n++) {
        cast(&s, &errands[n]);
        if (s.count == GROUP || (s.count && n + 1 == count))
            make_pass(&s, threads);
    }
    g_free(s.points);
}
