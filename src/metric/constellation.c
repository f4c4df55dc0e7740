/* The metric `matches` is one less the share of keypoints that match and agree on one map. Matches
 * that do not agree count for a little, which orders the pictures that show nothing in common. */
#include "metric/constellation.h"

#include "base/select.h"
#include "kernel/hamming.h"

#include <glib.h>

enum {
    FARTHEST = 18, /* bits of 64 in which a match may differ */
    ROWS = 256,    /* at least LK_STARS */
};

constexpr float stray_worth = 0.05F;

const lk_consensus_rules lk_copy_rules = {.tolerance = 2, .trials = 24};
const lk_consensus_rules lk_view_rules = {.tolerance = 6, .affine = true, .trials = 32};

const lk_constellation *lk_constellation_in(lk_descriptor descriptor)
{
    static const lk_constellation blank = {.width = 1, .height = 1};
    const lk_constellation *c = descriptor.data;
    return descriptor.size == sizeof *c && c->count <= LK_STARS && c->width && c->height ? c
                                                                                         : &blank;
}

typedef struct {
    int distance, row;
    bool mirrored;
} nearest;

static nearest find_nearest(lk_signature query, const lk_constellation *among)
{
    float plain[LK_STARS], mirrored[LK_STARS];
    lk_signature flipped = query ^ LK_ODD_TERMS;
    lk_hamming()->distances(&query, among->signatures, among->count, 1, plain);
    lk_hamming()->distances(&flipped, among->signatures, among->count, 1, mirrored);

    /* A distance and its row in one number, so that a plain minimum finds both. */
    int32_t best = INT32_MAX;
    for (int n = 0; n < (int)among->count; n++) {
        int32_t rank = (int32_t)MIN(plain[n], mirrored[n]) * ROWS + n;
        best = MIN(best, rank);
    }
    return (nearest){best / ROWS, best % ROWS, mirrored[best % ROWS] < plain[best % ROWS]};
}

static lk_keypoint unpack(const lk_star *star)
{
    const float unit = 1.0F / LK_SUBPIXELS;
    return (lk_keypoint){{unit * star->x, unit * star->y},
                         {unit * star->arm_x, unit * star->arm_y}};
}

size_t lk_constellation_match(const lk_constellation *from, const lk_constellation *to,
                              lk_match matches[LK_STARS])
{
    float distances[LK_STARS];
    lk_match best[LK_STARS];
    for (size_t n = 0; n < LK_STARS; n++)
        distances[n] = INFINITY;
    for (size_t n = 0; n < from->count && to->count; n++) {
        nearest found = find_nearest(from->signatures[n], to);
        float distance = (float)found.distance;
        if (distance < distances[found.row]) {
            distances[found.row] = distance;
            best[found.row] =
                (lk_match){unpack(&from->stars[n]), unpack(&to->stars[found.row]), found.mirrored};
        }
    }
    lk_pick picks[LK_STARS];
    size_t count = lk_select_least(distances, to->count, LK_STARS, FARTHEST, picks);
    for (size_t n = 0; n < count; n++)
        matches[n] = best[picks[n].row];
    return count;
}

static float distance_between(const lk_constellation *a, const lk_constellation *b)
{
    lk_match matches[LK_STARS];
    size_t count = lk_constellation_match(a, b, matches);
    size_t agreeing = lk_consensus_find(matches, count, lk_view_rules).inliers;
    float worth = (float)agreeing + stray_worth * (float)(count - agreeing);
    return count ? 1 - worth / (float)MAX(a->count, b->count) : 1;
}

static void measure(lk_descriptor query, const void *rows, size_t size, size_t count, float *out)
{
    for (size_t n = 0; n < count; n++) {
        lk_descriptor row = {(const char *)rows + n * size, size};
        out[n] = distance_between(lk_constellation_in(query), lk_constellation_in(row));
    }
}

const lk_metric lk_metric_matches = {
    .choice = {"matches", "the share of keypoints that find no match in the right place"},
    .needs = LK_KEYPOINTS,
    .measure = measure,
};
