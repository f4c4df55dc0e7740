#include "dupes/court.h"

#include "base/lock.h"
#include "base/pool.h"
#include "feature/landmarks.h"

enum {
    FEWEST_FOR_A_COPY = 4, /* matches that agree */
    FEWEST_FOR_A_VIEW = 8,
    SURELY_A_VIEW = 20,
    NARROWEST_VIEW = 14, /* their spread, in pixels of the chart; a shared watermark's is less */
    FEWEST_LANDMARKS = 24,
    WHOLES_APART = 8,    /* bits */
    ZONE_STEP = 15 * 60, /* seconds */
    LONGEST_BURST = 60,
    SITTING = 2048, /* verdicts between saves */
};

lk_court *lk_court_new(lk_collection *collection, unsigned threads, lk_meter meter, lk_error *error)
{
    lk_court *court = g_new(lk_court, 1);
    *court = (lk_court){collection,    lk_docket_open(collection), lk_pixel_lab_new(),
                        threads,       g_new(lk_bench, threads),   .meter = meter,
                        .error = error};
    g_mutex_init(&court->lock);
    for (unsigned n = 0; n < threads; n++)
        court->benches[n] = (lk_bench){lk_desk_new(), {lk_reader_new(), lk_reader_new()}};
    return court;
}

void lk_court_free(lk_court *court)
{
    if (!court)
        return;
    for (lk_bench *bench = court->benches; bench < court->benches + court->threads; bench++) {
        lk_desk_free(bench->desk);
        lk_reader_free(bench->readers[0]);
        lk_reader_free(bench->readers[1]);
    }
    g_free(court->benches);
    g_mutex_clear(&court->lock);
    lk_pixel_lab_free(court->lab);
    lk_docket_close(court->docket);
    g_free(court);
}

bool lk_court_step(lk_court *court)
{
    LK_LOCK(&court->lock);
    return lk_meter_step(&court->meter, court->error);
}

/* Maps between the charts that are worth verifying: frame to frame, and where the keypoints say. */
static size_t guess_maps(const lk_constellation *a, const lk_constellation *b, lk_consensus fit,
                         lk_affine maps[2])
{
    size_t count = 0;
    if (a->whole && b->whole && __builtin_popcountll(a->whole ^ b->whole) <= WHOLES_APART)
        maps[count++] = lk_affine_stretch((float)b->width / a->width, (float)b->height / a->height);
    lk_point start = lk_affine_apply(fit.map, (lk_point){0, 0}),
             end = lk_affine_apply(fit.map, (lk_point){a->width, a->height});
    bool repeats =
        count && hypotf(start.x, start.y) + hypotf(end.x - b->width, end.y - b->height) < 2;
    if (fit.inliers >= FEWEST_FOR_A_COPY && !repeats)
        maps[count++] = fit.map;
    return count;
}

static lk_affine chart_to(const lk_constellation *chart, const lk_image *preview)
{
    return lk_affine_stretch((float)preview->width / chart->width,
                             (float)preview->height / chart->height);
}

static lk_verdict compare_previews(lk_collection *c, lk_desk *desk, lk_pair pair, lk_consensus fit)
{
    const lk_constellation *a = &c->specimens[pair.a].stars, *b = &c->specimens[pair.b].stars;
    lk_affine maps[2];
    size_t count = guess_maps(a, b, fit, maps);
    g_autoptr(lk_image) first = count ? lk_collection_preview(c, pair.a) : nullptr;
    g_autoptr(lk_image) second = first ? lk_collection_preview(c, pair.b) : nullptr;
    lk_verdict verdict = {.kinship = LK_UNRELATED};
    for (size_t n = 0; second && n < count && verdict.kinship != LK_COPY; n++) {
        lk_affine map = lk_affine_then(lk_affine_inverse(chart_to(a, first)), maps[n]);
        lk_desk_clear(desk);
        verdict = lk_verify(desk, first, second, lk_affine_then(map, chart_to(b, second)));
    }
    return verdict;
}

static bool share_landmarks(lk_collection *c, lk_desk *desk, lk_pair pair)
{
    g_autoptr(lk_image) first = lk_collection_preview(c, pair.a);
    g_autoptr(lk_image) second = first ? lk_collection_preview(c, pair.b) : nullptr;
    if (!second)
        return false;
    g_autoptr(lk_landmarks) a = lk_landmarks_of(desk, first, (lk_box){});
    g_autoptr(lk_landmarks) b = lk_landmarks_of(desk, second, (lk_box){});
    return lk_landmarks_match(a, b, nullptr).agreeing >= FEWEST_LANDMARKS;
}

/* A few signatures can agree along the outlines of two things of one shape, so SIFT is asked too.
 */
static bool show_one_scene(lk_collection *c, lk_desk *desk, lk_pair pair, const lk_match *matches,
                           size_t count)
{
    lk_consensus fit = lk_consensus_find(matches, count, lk_view_rules);
    lk_pairing sums = {};
    for (size_t n = 0; n < count && fit.inliers >= FEWEST_FOR_A_VIEW; n++)
        if (lk_match_agrees(&matches[n], fit.map, lk_view_rules.tolerance))
            lk_pairing_add(&sums, matches[n].from.at, matches[n].to.at, 1);
    return sums.n > 0 && lk_pairing_spread(&sums) >= NARROWEST_VIEW &&
           (fit.inliers >= SURELY_A_VIEW || share_landmarks(c, desk, pair));
}

/* A clock that was put right for a time zone moves by quarters of an hour. A date that no camera
 * wrote may be that of an edit, and counts only within a burst. */
static bool taken_apart(const lk_specimen *a, const lk_specimen *b)
{
    int64_t gap = a->taken && b->taken ? ABS(a->taken - b->taken) : 0;
    return gap % ZONE_STEP != 0 && (gap <= LONGEST_BURST || (a->camera && b->camera));
}

/* Files of one format that have the same pixels have the same working image. */
static bool needs_full_decode(const lk_specimen *a, const lk_specimen *b, bool twins,
                              const lk_verdict *v)
{
    bool changed = v->mirrored || v->rotated || v->recoloured || v->overlaid ||
                   v->sides[0].margin || v->sides[1].margin;
    return v->kinship == LK_COPY && !changed && a->width == b->width && a->height == b->height &&
           !a->raw && !b->raw && (twins || v->drawn || a->format != b->format);
}

static lk_verdict judge(lk_court *court, lk_bench *bench, lk_pair pair)
{
    const lk_specimen *a = &court->collection->specimens[pair.a],
                      *b = &court->collection->specimens[pair.b];
    bool twins = memcmp(&a->stars, &b->stars, sizeof a->stars) == 0;
    lk_match matches[LK_STARS];
    size_t count = lk_constellation_match(&a->stars, &b->stars, matches);
    lk_verdict verdict = {.kinship = LK_UNRELATED};
    if (twins || !taken_apart(a, b))
        verdict = compare_previews(court->collection, bench->desk, pair,
                                   lk_consensus_find(matches, count, lk_copy_rules));
    /* One frame says nothing of the others. */
    if (verdict.kinship == LK_COPY && (a->sequence || b->sequence))
        return (lk_verdict){.kinship = LK_SIMILAR};
    if (needs_full_decode(a, b, twins, &verdict))
        lk_pixel_lab_test(court->lab, bench->readers, a, b, &verdict);
    if (verdict.kinship == LK_UNRELATED &&
        show_one_scene(court->collection, bench->desk, pair, matches, count))
        verdict.kinship = LK_SIMILAR;
    return verdict;
}

typedef struct {
    lk_court *court;
    size_t count;
    lk_pair pairs[SITTING];
    lk_verdict verdicts[SITTING];
} sitting;

static bool hear_one(size_t task, unsigned worker, void *context)
{
    sitting *s = context;
    s->verdicts[task] = judge(s->court, &s->court->benches[worker], s->pairs[task]);
    return lk_court_step(s->court);
}

static bool sit(sitting *s)
{
    lk_court *court = s->court;
    if (!lk_parallel(court->threads, s->count, hear_one, s) ||
        !lk_db_ok(court->collection->db, court->error))
        return false;
    for (size_t n = 0; n < s->count; n++)
        lk_docket_add(court->docket, s->pairs[n], s->verdicts[n]);
    lk_docket_save(court->docket);
    s->count = 0;
    return true;
}

static lk_pair in_order(lk_pair pair)
{
    return (lk_pair){MIN(pair.a, pair.b), MAX(pair.a, pair.b)};
}

bool lk_court_hear(lk_court *court, const GArray *pairs)
{
    g_autofree sitting *s = g_new(sitting, 1);
    s->court = court;
    s->count = 0;
    lk_meter_start(&court->meter, "comparing", pairs->len);
    for (guint n = 0; n < pairs->len; n++) {
        lk_pair pair = in_order(g_array_index(pairs, lk_pair, n));
        if (lk_docket_find(court->docket, pair))
            court->meter.state.total--;
        else
            s->pairs[s->count++] = pair;
        if (s->count == SITTING && !sit(s))
            return false;
    }
    return sit(s);
}

lk_verdict lk_court_verdict(const lk_court *court, lk_pair pair)
{
    lk_verdict verdict = *lk_docket_find(court->docket, in_order(pair));
    return pair.a < pair.b ? verdict : lk_verdict_reversed(verdict);
}
