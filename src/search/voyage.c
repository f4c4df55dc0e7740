/* One bit a coordinate rules out nearly all of a cluster's rows; four bits rank the rest and so set
 * the ceiling; the few that are in doubt at the end are measured. A query with far neighbours has a
 * high ceiling, and so travels farther by itself.
 *
 * Each query first visits its nearest clusters, after which its ceiling is nearly final. The other
 * visits of all queries are made cluster by cluster, so that each is read from memory once. A
 * query's own order is the same in any company, and so is its answer. */
#include "search/voyage.h"

#include "base/pool.h"

#include <stdatomic.h>

enum {
    LARGEST_CREW = 256, /* queries that travel together */
    FIRST_STOPS = 6,
    AHEAD = 12, /* codes to prefetch */
};

typedef struct {
    float *point;       /* rotated */
    float nearest;      /* squared distance to a centre */
    lk_ranking guesses; /* of squared distances */
    GArray *leads;      /* lk_pick, by the least that the squared distance is taken to be */
} traveller;

/* The rows of a cluster that the signs have let pass. Their four-bit codes lie all over memory, so
 * a crowd waits for them while the next query is screened. */
typedef struct {
    lk_pick *picks;
    size_t count;
    traveller *traveller;
    float norm; /* of its offset from the centre */
} crowd;

typedef struct {
    const lk_atlas *atlas;
    lk_effort effort;
    const lk_signs_kernels *kernels;
    float doubt; /* over the root of the width */
    lk_bearings bearings;
    lk_sign_probe *probe;
    lk_pick *stops; /* room for every cluster */
    GArray *later;  /* lk_pick: a cluster's number, and a traveller's */
    crowd waiting, arriving;
    size_t panels;
} voyage;

static void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size + 63; at += 64)
        __builtin_prefetch((const char *)start + MIN(at, size - 1));
}

static void send_for(const lk_atlas *atlas, const crowd *c, size_t n)
{
    if (n < c->count && c->picks[n].value <= c->traveller->guesses.ceiling)
        prefetch(lk_atlas_code(atlas, c->picks[n].row), lk_nibbles_size(atlas->frame.width));
}

static void weigh_waiting(voyage *v)
{
    const lk_atlas *atlas = v->atlas;
    crowd *c = &v->waiting;
    traveller *t = c->traveller;
    for (size_t n = 0; n < c->count; n++) {
        send_for(atlas, c, n + AHEAD);
        lk_pick pick = c->picks[n];
        if (pick.value > t->guesses.ceiling || pick.row >= atlas->corpus->count)
            continue;
        const lk_nibbles *code = lk_atlas_code(atlas, pick.row);
        float square = c->norm * c->norm + v->kernels->estimate(t->point, code, atlas->frame.width);
        float margin = v->doubt * LK_NIBBLE_ERROR * c->norm * code->norm;
        pick.value = square - margin;
        if (pick.value - margin <= t->guesses.ceiling)
            g_array_append_val(t->leads, pick);
        if (square < t->guesses.ceiling)
            lk_ranking_propose(&t->guesses, pick.row, MAX(square, 0));
    }
    c->count = 0;
}

/* Brings about the best `want` to the front, so that they lower the ceiling for the others. */
static void best_first(crowd *c, size_t want)
{
    for (size_t count = c->count, kept = 0; count > 2 * want; count = kept) {
        float sum = 0;
        for (size_t n = 0; n < count; n++)
            sum += c->picks[n].value;
        float mean = sum / (float)count;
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

/* The squared distance of the farthest centre that is worth a visit. A neighbour can lie across a
 * border only if that is near, and the border is about (d² - nearest) / 2s away, where the spacing
 * s of the centres goes with the distance to the nearest. */
static float horizon(const voyage *v, const traveller *t)
{
    float ceiling = t->guesses.ceiling;
    return t->nearest + v->effort.reach * sqrtf(ceiling) * sqrtf(MAX(t->nearest, ceiling / 4));
}

/* Cluster `next` is likely to be visited after this one. */
static void visit(voyage *v, traveller *t, size_t cluster, size_t next)
{
    const lk_atlas *atlas = v->atlas;
    size_t width = atlas->frame.width;
    v->kernels->aim(t->point, lk_matrix_row(atlas->frame.centres, cluster), width,
                    v->bearings.scratch, v->probe);
    if (v->waiting.traveller == t)
        weigh_waiting(v);
    crowd c = {v->arriving.picks, 0, t, v->probe->norm};
    if (c.norm * c.norm > horizon(v, t))
        return;
    for (const lk_lists *lists = atlas->lists; lists < atlas->lists + atlas->list_count; lists++) {
        size_t panels = lists->starts[cluster + 1] - lists->starts[cluster];
        c.count += v->kernels->screen(v->probe, first_panel(atlas, lists, cluster), panels, width,
                                      v->doubt * LK_SIGN_ERROR, t->guesses.ceiling,
                                      next == cluster ? nullptr : first_panel(atlas, lists, next),
                                      c.picks + c.count);
        v->panels += panels;
    }
    best_first(&c, t->guesses.limit);
    for (size_t n = 0; n < AHEAD; n++)
        send_for(atlas, &c, n);
    weigh_waiting(v);
    v->arriving = v->waiting;
    v->waiting = c;
}

/* Visits the traveller's nearest clusters, until it has a ceiling, and books the others. */
static void set_out(voyage *v, traveller *t, uint32_t number, const float *squares)
{
    uint32_t clusters = (uint32_t)v->atlas->frame.centres.count;
    uint32_t home = lk_product()->least(squares, clusters);
    t->nearest = squares[home];
    visit(v, t, home, home);
    weigh_waiting(v);

    lk_pick *stops = v->stops;
    size_t count = 0, n = 0;
    float farthest = horizon(v, t);
    for (uint32_t c = 0; c < clusters; c++) {
        stops[count] = (lk_pick){squares[c], c};
        count += squares[c] <= farthest && c != home;
    }
    lk_sort_picks(stops, count);
    for (; n < count && (n < FIRST_STOPS || t->guesses.ceiling == INFINITY); n++)
        visit(v, t, stops[n].row, stops[MIN(n + 1, count - 1)].row);
    weigh_waiting(v);
    for (farthest = horizon(v, t); n < count && stops[n].value <= farthest; n++)
        g_array_append_val(v->later, ((lk_pick){(float)stops[n].row, number}));
}

static void tour(voyage *v, traveller *crew)
{
    lk_pick *visits = (void *)v->later->data;
    size_t count = v->later->len;
    lk_sort_picks(visits, count);
    for (size_t n = 0; n < count; n++)
        visit(v, &crew[visits[n].row], (size_t)visits[n].value,
              (size_t)visits[MIN(n + 1, count - 1)].value);
    weigh_waiting(v);
}

/* L2 bounds nothing under L1, so there all the guesses are measured. */
static void land(const lk_atlas *atlas, traveller *t, lk_errand *errand)
{
    const float spare = 1.25F; /* the true ceiling is a little above the guessed one */
    bool l1 = errand->term->metric == &lk_metric_l1;
    lk_ranking_settle(&t->guesses);
    GArray *leads = l1 ? t->guesses.picks : t->leads;
    lk_pick *picks = (void *)leads->data;
    size_t count = 0;
    for (guint n = 0; n < leads->len; n++) {
        if (picks[n].value > spare * t->guesses.ceiling)
            continue;
        float gap = l1 ? 0 : sqrtf(MAX(picks[n].value, 0));
        picks[count++] = (lk_pick){lk_space_distance(atlas->frame.space, gap, -1), picks[n].row};
    }
    if (t->guesses.ceiling < INFINITY)
        lk_errand_follow(errand, atlas->originals, picks, count);
}

static voyage embark(const lk_atlas *atlas, lk_effort effort)
{
    size_t width = atlas->frame.width, seats = atlas->most_panels * LK_LANES;
    return (voyage){
        .atlas = atlas,
        .effort = effort,
        .kernels = lk_signs(),
        .doubt = effort.doubt / sqrtf((float)width),
        .bearings = lk_bearings_start(&atlas->frame),
        .probe = g_malloc(lk_sign_probe_size(width)),
        .stops = g_new(lk_pick, atlas->frame.centres.count),
        .later = g_array_new(FALSE, FALSE, sizeof(lk_pick)),
        .waiting.picks = g_new(lk_pick, seats),
        .arriving.picks = g_new(lk_pick, seats),
    };
}

static void disembark(voyage *v)
{
    lk_bearings_clear(&v->bearings);
    g_free(v->probe);
    g_free(v->stops);
    g_array_unref(v->later);
    g_free(v->waiting.picks);
    g_free(v->arriving.picks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(voyage, disembark)

/* For a tile of errands from `first` on. One whose query has no direction stays at home. */
static void muster(voyage *v, const lk_errand *errands, traveller *crew, size_t first, size_t count)
{
    const lk_frame *frame = &v->atlas->frame;
    bool directed[LK_TILE];
    for (size_t n = 0; n < count; n++)
        directed[n] = lk_bearings_add(&v->bearings, n, errands[first + n].term->query.data);
    lk_bearings_take(&v->bearings);
    for (size_t n = 0; n < count; n++) {
        crew[first + n] = (traveller){
            g_memdup2(v->bearings.rotated + n * frame->width, frame->width * sizeof(float)),
            .guesses = lk_ranking_start(v->atlas->corpus, (size_t)v->effort.depth, INFINITY,
                                        errands[first + n].ranking->bar),
            .leads = g_array_sized_new(FALSE, FALSE, sizeof(lk_pick), 128),
        };
        if (directed[n])
            set_out(v, &crew[first + n], (uint32_t)(first + n),
                    v->bearings.squares + n * frame->targets.stride);
    }
}

typedef struct {
    const lk_atlas *atlas;
    lk_effort effort;
    lk_errand *errands;
    size_t count, crew;
    atomic_size_t panels;
} fleet;

static bool sail(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    fleet *f = context;
    lk_errand *errands = f->errands + task * f->crew;
    size_t count = MIN(f->crew, f->count - task * f->crew);
    g_auto(voyage) v = embark(f->atlas, f->effort);
    g_autofree traveller *crew = g_new(traveller, count);
    for (size_t first = 0; first < count; first += LK_TILE)
        muster(&v, errands, crew, first, MIN(LK_TILE, count - first));
    tour(&v, crew);
    for (size_t n = 0; n < count; n++) {
        land(f->atlas, &crew[n], &errands[n]);
        g_free(crew[n].point);
        lk_ranking_clear(&crew[n].guesses);
        g_array_unref(crew[n].leads);
    }
    f->panels += v.panels;
    return true;
}

size_t lk_voyage(const lk_atlas *atlas, lk_effort effort, lk_errand *errands, size_t count,
                 unsigned threads)
{
    fleet f = {atlas, effort, errands, count, MIN(LARGEST_CREW, (count - 1) / threads + 1), 0};
    lk_parallel(threads, (count - 1) / f.crew + 1, sail, &f);
    return f.panels;
}
