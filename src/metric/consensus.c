/* Locally optimised RANSAC (Chum, Matas and Kittler) with samples of one. Two keypoints with sizes
 * and directions fix a similarity, so the samples can be tried in turn instead of drawn. Such a map
 * is rough, and worse the farther from its match: it gathers support under a tolerance that widens
 * with distance, and is then refitted by least squares to the matches that agree with it. */
#include "metric/consensus.h"

enum {
    REFITS = 3,
    FEWEST_FOR_AFFINE = 6,
};

constexpr float drift = 0.2F;      /* a one-match map's error, as a share of the distance */
constexpr float arm_slack = 0.45F; /* about 25 degrees, or a factor of 1.55 in size */

static float squared(float x, float y)
{
    return x * x + y * y;
}

static lk_affine proposal(const lk_match *match)
{
    float hand = match->mirrored ? -1 : 1;
    lk_point from = {match->from.arm.x, hand * match->from.arm.y}, to = match->to.arm;
    float a = (from.x * to.x + from.y * to.y) / squared(from.x, from.y);
    float b = (from.x * to.y - from.y * to.x) / squared(from.x, from.y);
    lk_affine map = {a, -hand * b, 0, b, hand * a, 0};
    lk_point landed = lk_affine_apply(map, match->from.at);
    map.x0 = match->to.at.x - landed.x;
    map.y0 = match->to.at.y - landed.y;
    return map;
}

static bool agrees(const lk_match *match, lk_affine map, float squared_tolerance)
{
    lk_point at = lk_affine_apply(map, match->from.at), mark = match->to.arm;
    if (squared(at.x - match->to.at.x, at.y - match->to.at.y) > squared_tolerance)
        return false;
    lk_point arm =
        lk_affine_apply((lk_affine){map.xx, map.xy, 0, map.yx, map.yy, 0}, match->from.arm);
    return match->mirrored == (lk_affine_determinant(map) < 0) &&
           squared(arm.x - mark.x, arm.y - mark.y) <=
               arm_slack * arm_slack * sqrtf(squared(arm.x, arm.y) * squared(mark.x, mark.y));
}

bool lk_match_agrees(const lk_match *match, lk_affine map, float tolerance)
{
    return agrees(match, map, tolerance * tolerance);
}

/* The matches that agree with `map`, under a tolerance that grows by `spread` away from `seed`. */
static lk_pairing support(const lk_match *matches, size_t count, lk_affine map, float tolerance,
                          lk_point seed, float spread)
{
    lk_pairing sums = {};
    for (const lk_match *m = matches; m < matches + count; m++) {
        float slack = spread * spread * squared(m->to.at.x - seed.x, m->to.at.y - seed.y);
        if (agrees(m, map, tolerance * tolerance + slack))
            lk_pairing_add(&sums, m->from.at, m->to.at, 1);
    }
    return sums;
}

static lk_consensus grow(const lk_match *matches, size_t count, const lk_match *seed,
                         lk_consensus_rules rules)
{
    lk_affine map = proposal(seed);
    lk_pairing sums = support(matches, count, map, rules.tolerance, seed->to.at, drift);
    for (int left = REFITS - 1; left >= 0 && sums.n > 1; left--) {
        if (!(rules.affine && sums.n >= FEWEST_FOR_AFFINE && lk_pairing_affine(&sums, &map)))
            lk_pairing_similarity(&sums, seed->mirrored, &map);
        sums = support(matches, count, map, rules.tolerance * (float)(1 << left), seed->to.at, 0);
    }
    return (lk_consensus){map, (size_t)sums.n};
}

lk_consensus lk_consensus_find(const lk_match *matches, size_t count, lk_consensus_rules rules)
{
    lk_consensus best = {};
    for (size_t n = 0; n < count && n < rules.trials; n++) {
        if (best.inliers >= FEWEST_FOR_AFFINE &&
            lk_match_agrees(&matches[n], best.map, rules.tolerance))
            continue;
        lk_consensus trial = grow(matches, count, &matches[n], rules);
        best = trial.inliers > best.inliers ? trial : best;
    }
    return best;
}
