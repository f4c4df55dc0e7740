/* A small set has all its pairs matched. In a large one each picture tries a few partners a round:
 * first those that its keypoints vote for, then those linked to the ones it is linked to. */
#include "search/links.h"

#include "base/lock.h"
#include "base/pool.h"
#include "base/select.h"
#include "search/ballot.h"

#include <float.h>

enum {
    SMALL_SET = 200,
    PARTNERS = 8,
    ROUNDS = 3,
};

typedef struct {
    const lk_landmarks **pictures; /* in an order that their contents decide */
    size_t count;
    GArray *pairs;  /* lk_link: all that were proposed, with a similarity of 0 if not linked */
    size_t matched; /* how many of them in earlier rounds */
    GArray **tried; /* for each picture, the numbers of its pairs */
    unsigned threads;
    GMutex lock; /* guards the two below */
    lk_meter *meter;
    lk_error *error;
} graph;

static lk_link *pair_at(const graph *g, size_t n)
{
    return &g_array_index(g->pairs, lk_link, n);
}

static void propose(graph *g, uint32_t a, uint32_t b)
{
    g_array_append_val(g->tried[a], g->pairs->len);
    g_array_append_val(g->tried[b], g->pairs->len);
    g_array_append_vals(g->pairs, &(lk_link){MIN(a, b), MAX(a, b), 0}, 1);
}

/* The n-th pair of `picture`, with `picture` as its `a`. */
static lk_link tried_by(const graph *g, uint32_t picture, size_t n)
{
    lk_link pair = *pair_at(g, g_array_index(g->tried[picture], guint, n));
    return (lk_link){picture, pair.a + pair.b - picture, pair.similarity};
}

static bool match_pair(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    graph *g = context;
    lk_link *pair = pair_at(g, g->matched + task);
    const lk_landmarks *a = g->pictures[pair->a], *b = g->pictures[pair->b];
    lk_overlap overlap = lk_landmarks_match(a, b, nullptr);
    if (overlap.verified)
        pair->similarity = 2 * (float)overlap.agreeing / (float)(a->count + b->count);
    LK_LOCK(&g->lock);
    return lk_meter_step(g->meter, g->error);
}

static bool match_proposed(graph *g)
{
    size_t count = g->pairs->len - g->matched;
    lk_meter_start(g->meter, "matching", count);
    bool finished = lk_parallel(g->threads, count, match_pair, g);
    g->matched += count;
    return finished;
}

static bool match_all(graph *g)
{
    for (uint32_t a = 0; a < g->count; a++)
        for (uint32_t b = a + 1; b < g->count; b++)
            propose(g, a, b);
    return match_proposed(g);
}

static void tally_paths(const graph *g, uint32_t picture, float *votes)
{
    memset(votes, 0, g->count * sizeof *votes);
    for (size_t n = 0; n < g->tried[picture]->len; n++) {
        lk_link first = tried_by(g, picture, n);
        for (size_t m = 0; first.similarity > 0 && m < g->tried[first.b]->len; m++) {
            lk_link second = tried_by(g, first.b, m);
            votes[second.b] += first.similarity * second.similarity;
        }
    }
}

/* Spoils `votes`. */
static void propose_best(graph *g, uint32_t picture, float *votes)
{
    for (size_t n = 0; n < g->count; n++)
        votes[n] = -votes[n];
    votes[picture] = 0;
    for (size_t n = 0; n < g->tried[picture]->len; n++)
        votes[tried_by(g, picture, n).b] = 0;
    lk_pick picks[PARTNERS];
    size_t count = lk_select_least(votes, g->count, PARTNERS, -FLT_MIN, picks);
    for (size_t n = 0; n < count; n++)
        propose(g, picture, picks[n].row);
}

static bool match_likely(graph *g)
{
    g_autoptr(lk_ballot) ballot = lk_ballot_hold(g->pictures, g->count, g->threads);
    g_autofree float *votes = g_new(float, g->count);
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t picture = 0; picture < g->count; picture++) {
            if (round == 0)
                lk_ballot_tally(ballot, picture, votes);
            else
                tally_paths(g, picture, votes);
            propose_best(g, picture, votes);
        }
        if (!match_proposed(g))
            return false;
    }
    return true;
}

static int by_content(const void *first, const void *second, void *pictures)
{
    const lk_landmarks *a = ((const lk_landmarks **)pictures)[*(const uint32_t *)first];
    const lk_landmarks *b = ((const lk_landmarks **)pictures)[*(const uint32_t *)second];
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return memcmp(a->sifts, b->sifts, a->count * sizeof *a->sifts);
}

static GArray *links_of(const graph *g, const uint32_t *order)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(lk_link));
    for (size_t n = 0; n < g->pairs->len; n++) {
        const lk_link *pair = pair_at(g, n);
        lk_link link = {order[pair->a], order[pair->b], pair->similarity};
        if (link.similarity > 0)
            g_array_append_val(links, link);
    }
    return links;
}

GArray *lk_links_find(const lk_landmarks *const *pictures, size_t count, unsigned threads,
                      lk_meter *meter, lk_error *error)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t n = 0; n < count; n++)
        g_array_append_val(sorted, n);
    g_array_sort_with_data(sorted, by_content, (void *)pictures);
    const uint32_t *order = (const uint32_t *)sorted->data;

    g_autofree const lk_landmarks **ordered = g_new(const lk_landmarks *, count);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(lk_link));
    g_autoptr(GPtrArray) tried = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t n = 0; n < count; n++) {
        ordered[n] = pictures[order[n]];
        g_ptr_array_add(tried, g_array_new(FALSE, FALSE, sizeof(guint)));
    }
    graph g = {
        ordered,        count,         pairs, .tried = (GArray **)tried->pdata, .threads = threads,
        .meter = meter, .error = error};
    bool finished = count <= SMALL_SET ? match_all(&g) : match_likely(&g);
    g_mutex_clear(&g.lock);
    return finished ? links_of(&g, order) : nullptr;
}
