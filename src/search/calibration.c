/* Rows of the corpus serve as queries, each kept out of its own results. They are searched exactly
 * once, and then with a ladder of rising efforts, which is kept in the cache.
 *
 * A rung's floor is not its mean recall. The queries are split by how far their neighbours are,
 * since a query from outside the collection is most like the lonelier half. The floor is the lower
 * of the two halves' means, each less three standard errors.
 *
 * All this runs on one thread, because it holds the view's lock. */
#include "search/calibration.h"

#include "search/sieve.h"

enum {
    VERSION = 2,
    MOST_QUERIES = 1024,
    FEWEST_QUERIES = 256,
    SHORTEST = 10, /* a ladder is for this limit times a power of two, and serves any lower one */
    LONGEST = 1280,
    RUNGS = 20,
    GROWTH = 16, /* it is made anew when one row in this many is newer */
};

constexpr float first_reach = 0.04F;
constexpr float highest_floor = 0.995F;

typedef struct {
    lk_effort effort;
    float floor;
} rung;

typedef struct {
    const lk_atlas *atlas;
    const lk_term *term;
    size_t limit;
} subject;

typedef struct {
    const lk_atlas *atlas;
    const lk_term *term;
    size_t limit, count;
    float *vectors;
    lk_term terms[MOST_QUERIES];
    int64_t items[MOST_QUERIES];
    lk_ranking rankings[MOST_QUERIES];
    lk_errand errands[MOST_QUERIES];
    lk_pick truth[MOST_QUERIES]; /* a query and its last true distance, by rising distance */
    size_t known;                /* how many have one */
} exam;

static void set_questions(exam *e)
{
    lk_corpus *corpus = e->term->corpus;
    size_t size = corpus->method->size;
    e->count = CLAMP((size_t)4 * SHORTEST * MOST_QUERIES / e->limit, FEWEST_QUERIES, MOST_QUERIES);
    e->vectors = g_malloc0_n(e->count, size);
    for (size_t n = 0; n < e->count; n++) {
        /* From the far end of the sequence, so mostly not the rows that the centres came from. */
        size_t row = lk_corpus_spread_row(corpus, corpus->count + n);
        e->terms[n] = *e->term;
        e->terms[n].query = (lk_descriptor){(char *)e->vectors + n * size, size};
        e->items[n] = corpus->keys[row].item;
        lk_corpus_fetch(corpus, nullptr, row, (void *)e->terms[n].query.data);
    }
}

static void hand_out(exam *e)
{
    for (size_t n = 0; n < e->count; n++) {
        lk_ranking_clear(&e->rankings[n]);
        e->rankings[n] =
            lk_ranking_start(e->term->corpus, e->limit, INFINITY, (lk_bar){.item = e->items[n]});
        e->errands[n] = (lk_errand){&e->terms[n], &e->rankings[n], false};
    }
}

/* The slabs and the atlas take turns in memory. */
static void find_truth(exam *e)
{
    hand_out(e);
    lk_corpus_rest(e->term->corpus);
    lk_sieve(e->errands, e->count, e->atlas->originals, 1);
    for (uint32_t n = 0; n < e->count; n++)
        if (e->errands[n].done)
            e->truth[e->known++] = (lk_pick){e->rankings[n].ceiling, n};
    lk_sort_picks(e->truth, e->known);
}

/* A query that the voyage has left is answered exactly. */
static double recall_of(const exam *e, lk_pick truth)
{
    const GArray *picks = e->rankings[truth.row].picks;
    size_t right = e->errands[truth.row].done ? 0 : e->limit;
    for (guint i = 0; i < picks->len; i++)
        right += g_array_index(picks, lk_pick, i).value <= truth.value;
    return (double)MIN(right, e->limit) / (double)e->limit;
}

/* Even where none was missed, one query in the next as many may be missed entirely. */
static float floor_of(const exam *e, size_t first, size_t end)
{
    double sum = 0, squares = 0, count = (double)(end - first);
    for (size_t n = first; n < end; n++) {
        double recall = recall_of(e, e->truth[n]);
        sum += recall;
        squares += recall * recall;
    }
    double mean = sum / count, variance = MAX(squares / count - mean * mean, 0);
    return (float)(mean - 3 * sqrt(variance / count) - 1 / count);
}

/* The doubt follows the last floor, so that the estimates lose a small part of what is lost. */
static lk_effort effort_at(const exam *e, int step, float last_floor)
{
    float depth = e->term->metric == &lk_metric_l1 ? exp2f((float)step / 3) : 1;
    return (lk_effort){(float)e->limit * depth, first_reach * exp2f((float)step / 2),
                       MAX(0.8F, sqrtf(-2 * logf(1 - last_floor)) - 0.5F)};
}

/* The climb ends where a search would cost about as much as an exact one. */
static void climb(exam *e, FILE *out)
{
    size_t rows = e->term->corpus->count, panels = 0;
    rung r = {};
    for (int step = 0; step < RUNGS && r.floor < highest_floor; step++) {
        r.effort = effort_at(e, step, MAX(r.floor, 0));
        if (panels * LK_LANES > e->count * rows / 3 || r.effort.depth > (float)rows / 8)
            break;
        hand_out(e);
        panels = lk_voyage(e->atlas, r.effort, e->errands, e->count, 1);
        r.floor = fminf(floor_of(e, 0, e->known / 2), floor_of(e, e->known / 2, e->known));
        fwrite(&r, sizeof r, 1, out);
    }
}

static int64_t calibrate(const void *context, [[maybe_unused]] int64_t after, FILE *out)
{
    const subject *s = context;
    g_autofree exam *e = g_new(exam, 1);
    *e = (exam){s->atlas, s->term, .limit = s->limit};
    set_questions(e);
    find_truth(e);
    if (e->known >= e->count / 2)
        climb(e, out);
    for (size_t n = 0; n < e->count; n++)
        lk_ranking_clear(&e->rankings[n]);
    g_free(e->vectors);
    return e->term->corpus->keys[e->term->corpus->count - 1].id;
}

/* Recall rises ever more slowly, so the truth lies above the line between two rungs. */
static lk_effort between(const rung *low, const rung *high, float recall)
{
    float share = (recall - low->floor) / (high->floor - low->floor);
    const lk_effort *a = &low->effort, *b = &high->effort;
    return (lk_effort){a->depth + share * (b->depth - a->depth),
                       a->reach + share * (b->reach - a->reach),
                       a->doubt + share * (b->doubt - a->doubt)};
}

bool lk_effort_for(const lk_atlas *atlas, const lk_term *term, size_t limit, double recall,
                   lk_effort *effort)
{
    lk_corpus *corpus = term->corpus;
    size_t served = SHORTEST;
    while (served < limit)
        served *= 2;
    if (served > LONGEST)
        return false;
    g_autofree char *name = g_strdup_printf("fast.%s.%zu", term->metric->choice.name, served);
    const lk_cached *file = lk_corpus_file(
        corpus, &(lk_cache_entry){name, atlas->frame.identity + VERSION,
                                  corpus->keys[corpus->count - corpus->count / GROWTH].id,
                                  .fill = calibrate, .context = &(subject){atlas, term, served}});
    const rung *ladder = file->data;
    for (size_t n = 0; n < file->size / sizeof *ladder; n++)
        if (ladder[n].floor >= recall) {
            *effort = n ? between(&ladder[n - 1], &ladder[n], (float)recall) : ladder->effort;
            return true;
        }
    return false;
}
