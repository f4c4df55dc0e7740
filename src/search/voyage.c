/* Clusters are visited from the nearest outwards. One bit a coordinate rules out nearly all their
 * rows; four bits rank the rest and so set the ceiling; the few that are in doubt at the end are
 * measured. A query with far neighbours has a high ceiling, and so travels farther by itself.
 *
 * The four-bit codes lie all over memory. They are fetched while the next cluster is screened. */
#include "search/voyage.h"

#include "base/pool.h"
#include "metric/vector.h"

#include <stdatomic.h>

enum {
    AHEAD = 12 /* codes to prefetch */
};

/* The rows of a cluster that the signs have let pass. */
typedef struct {
    lk_pick *picks;
    size_t count;
    float norm; /* of the query's offset from the centre */
} crowd;

typedef struct {
    const lk_atlas *atlas;
    lk_effort effort;
    const lk_signs_kernels *kernels;
    float sign_doubt, nibble_doubt;
    lk_bearings bearings;
    lk_sign_probe *probe;
    lk_pick *stops; /* room for every cluster */
    crowd waiting, arriving;
    GArray *leads; /* lk_pick, by the least that the squared distance is taken to be */
    size_t panels;

    const float *query; /* rotated */
    lk_ranking guesses; /* of squared distances */
} voyage;

static void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size + 63; at += 64)
        __builtin_prefetch((const char *)start + MIN(at, size - 1));
}

static void send_for(const voyage *v, const crowd *c, size_t n)
{
    if (n < c->count && c->picks[n].value <= v->guesses.ceiling)
        prefetch(lk_atlas_code(v->atlas, c->picks[n].row), lk_nibbles_size(v->atlas->frame.width));
}

static void weigh(voyage *v, const crowd *c)
{
    const lk_atlas *atlas = v->atlas;
    for (size_t n = 0; n < c->count; n++) {
        send_for(v, c, n + AHEAD);
        lk_pick pick = c->picks[n];
        if (pick.value > v->guesses.ceiling || pick.row >= atlas->corpus->count)
            continue;
        const lk_nibbles *code = lk_atlas_code(atlas, pick.row);
        float square = c->norm * c->norm + v->kernels->estimate(v->query, code, atlas->frame.width);
        float margin = v->nibble_doubt * c->norm * code->norm;
        pick.value = square - margin;
        if (pick.value - margin <= v->guesses.ceiling)
            g_array_append_val(v->leads, pick);
        if (square < v->guesses.ceiling)
            lk_ranking_propose(&v->guesses, pick.row, MAX(square, 0));
    }
}

/* Brings about the best `want` to the front, so that they lower the ceiling for the others. */
static void best_first(crowd *c, size_t want)
{
    for (size_t count = c->count, kept = 0; count > 2 * want; count = kept) {
        float mean = 0;
        for (size_t n = 0; n < count; n += 2)
            mean += c->picks[n].value * 2 / (float)count;
        kept = 0;
        for (size_t n = 0; n < count; n++) {
            lk_pick pick = c->picks[n];
            c->picks[n] = c->picks[kept];
            c->picks[kept] = pick;
            kept += pick.value < mean;
        }
        if (kept == count)
            break;
    }
}

static const void *first_panel(const lk_atlas *atlas, const lk_lists *lists, size_t cluster)
{
    return lists->panels + lists->starts[cluster] * lk_sign_panel_size(atlas->frame.width);
}

/* `next` is likely to be visited after it. */
static void visit(voyage *v, size_t cluster, size_t next)
{
    const lk_atlas *atlas = v->atlas;
    size_t width = atlas->frame.width;
    crowd c = {.picks = v->arriving.picks};
    prefetch(lk_matrix_row(atlas->frame.centres, next), width * sizeof(float));
    v->kernels->aim(v->query, lk_matrix_row(atlas->frame.centres, cluster), width,
                    v->bearings.scratch, v->probe);
    c.norm = v->probe->norm;
    for (const lk_lists *lists = atlas->lists; lists < atlas->lists + atlas->list_count; lists++) {
        size_t panels = lists->starts[cluster + 1] - lists->starts[cluster];
        c.count += v->kernels->screen(v->probe, first_panel(atlas, lists, cluster), panels, width,
                                      v->sign_doubt, v->guesses.ceiling,
                                      first_panel(atlas, lists, next), c.picks + c.count);
        v->panels += panels;
    }
    best_first(&c, v->guesses.limit);
    for (size_t n = 0; n < AHEAD; n++)
        send_for(v, &c, n);
    weigh(v, &v->waiting);
    v->arriving = v->waiting;
    v->waiting = c;
}

static void weigh_waiting(voyage *v)
{
    weigh(v, &v->waiting);
    v->waiting.count = 0;
    lk_ranking_settle(&v->guesses);
}

static void travel(voyage *v, const float *squares)
{
    uint32_t clusters = (uint32_t)v->atlas->frame.centres.count;
    uint32_t home = lk_product()->least(squares, clusters);
    visit(v, home, home);
    weigh_waiting(v);

    lk_pick *stops = v->stops;
    size_t count = 0;
    float reach = v->effort.reach, farthest = squares[home] + reach * v->guesses.ceiling;
    for (uint32_t c = 0; c < clusters; c++) {
        stops[count] = (lk_pick){squares[c], c};
        count += squares[c] <= farthest && c != home;
    }
    lk_sort_picks(stops, count);
    for (size_t n = 0; n < count && stops[n].value <= squares[home] + reach * v->guesses.ceiling;
         n++)
        visit(v, stops[n].row, stops[MIN(n + 1, count - 1)].row);
    weigh_waiting(v);
}

/* L2 bounds nothing under L1, so there all the guesses are measured. */
static void land(voyage *v, lk_errand *errand)
{
    lk_space space = v->atlas->frame.space;
    bool l1 = errand->term->metric == &lk_metric_l1;
    GArray *leads = l1 ? v->guesses.picks : v->leads;
    lk_pick *picks = (void *)leads->data;
    const float spare = 1.25F; /* the true ceiling is a little above the guessed one */
    size_t count = 0;
    for (guint n = 0; n < leads->len; n++) {
        if (picks[n].value > spare * v->guesses.ceiling)
            continue;
        float gap = l1 ? 0 : sqrtf(MAX(picks[n].value, 0));
        picks[count++] = (lk_pick){lk_space_distance(space, gap, -1), picks[n].row};
    }
    lk_errand_follow(errand, v->atlas->originals, picks, count);
}

static voyage embark(const lk_atlas *atlas, lk_effort effort)
{
    size_t width = atlas->frame.width, seats = atlas->most_panels * LK_LANES;
    float doubt = effort.doubt / sqrtf((float)width);
    return (voyage){
        .atlas = atlas,
        .effort = effort,
        .kernels = lk_signs(),
        .sign_doubt = doubt * LK_SIGN_ERROR,
        .nibble_doubt = doubt * LK_NIBBLE_ERROR,
        .bearings = lk_bearings_start(&atlas->frame),
        .probe = g_malloc(sizeof(lk_sign_probe) + LK_SIGN_PLANES * width / 8),
        .stops = g_new(lk_pick, atlas->frame.centres.count),
        .waiting.picks = g_new(lk_pick, seats),
        .arriving.picks = g_new(lk_pick, seats),
        .leads = g_array_new(FALSE, FALSE, sizeof(lk_pick)),
    };
}

static void disembark(voyage *v)
{
    lk_bearings_clear(&v->bearings);
    g_free(v->probe);
    g_free(v->stops);
    g_free(v->waiting.picks);
    g_free(v->arriving.picks);
    g_array_unref(v->leads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(voyage, disembark)

typedef struct {
    const lk_atlas *atlas;
    lk_effort effort;
    lk_errand *errands;
    size_t count;
    atomic_size_t panels;
} fleet;

static bool sail_tile(size_t task, G_GNUC_UNUSED unsigned worker, void *context)
{
    fleet *f = context;
    const lk_frame *frame = &f->atlas->frame;
    lk_errand *errands = f->errands + task * LK_TILE;
    size_t count = MIN(LK_TILE, f->count - task * LK_TILE);
    g_auto(voyage) v = embark(f->atlas, f->effort);
    bool directed[LK_TILE];
    for (size_t n = 0; n < count; n++)
        directed[n] = lk_bearings_add(&v.bearings, n, errands[n].term->query.data);
    lk_bearings_take(&v.bearings);
    for (size_t n = 0; n < count; n++) {
        if (!directed[n])
            continue;
        v.query = v.bearings.rotated + n * frame->width;
        v.guesses = lk_ranking_start(f->atlas->corpus, (size_t)f->effort.depth, INFINITY,
                                     errands[n].ranking->bar);
        g_array_set_size(v.leads, 0);
        travel(&v, v.bearings.squares + n * frame->targets.stride);
        if (v.guesses.ceiling < INFINITY)
            land(&v, &errands[n]);
        lk_ranking_clear(&v.guesses);
    }
    f->panels += v.panels;
    return true;
}

size_t lk_voyage(const lk_atlas *atlas, lk_effort effort, lk_errand *errands, size_t count,
                 unsigned threads)
{
    fleet f = {atlas, effort, errands, count, 0};
    lk_parallel(threads, lk_round_up(count, LK_TILE) / LK_TILE, sail_tile, &f);
    return f.panels;
}
