/* Lowe's matching: a keypoint goes with its nearest in the other picture if the second nearest is
 * clearly farther. The test is lenient, because the matches must then agree on an affine map. */
#include "metric/landmarks.h"

#include "base/select.h"

enum {
    FEWEST = 6, /* fewer agree by chance */
};

constexpr float ratio = 0.9F;
static const lk_consensus_rules rules = {
    .tolerance = LK_LANDMARK_SIDE / 32.0F, .affine = true, .trials = 32};

lk_landmarks *lk_landmarks_new(size_t count)
{
    lk_landmarks *landmarks = g_atomic_rc_box_alloc(
        sizeof *landmarks + count * (sizeof(lk_sift_vector) + sizeof(lk_keypoint)));
    *landmarks =
        (lk_landmarks){.count = count, .points = (lk_keypoint *)(landmarks->sifts + count)};
    return landmarks;
}

lk_landmarks *lk_landmarks_ref(lk_landmarks *landmarks)
{
    return g_atomic_rc_box_acquire(landmarks);
}

void lk_landmarks_unref(lk_landmarks *landmarks)
{
    if (landmarks)
        g_atomic_rc_box_release(landmarks);
}

static size_t pair_up(const lk_landmarks *from, const lk_landmarks *to, lk_match *matches)
{
    lk_sift_nearest nearest[LK_LANDMARKS];
    lk_sift()->nearest(from->sifts, from->count, to->sifts, to->count, nearest);
    lk_pick picks[LK_LANDMARKS];
    size_t passed = 0, count = 0;
    for (size_t n = 0; n < from->count; n++) {
        float doubt = lk_sift_doubt(nearest[n]);
        if (doubt < ratio * ratio)
            picks[passed++] = (lk_pick){doubt, n};
    }
    lk_sort_picks(picks, passed);
    bool taken[LK_LANDMARKS] = {};
    for (const lk_pick *pick = picks; pick < picks + passed; pick++) {
        uint32_t row = lk_sift_row(nearest[pick->row].best);
        if (!taken[row])
            matches[count++] = (lk_match){from->points[pick->row], to->points[row], false};
        taken[row] = true;
    }
    return count;
}

lk_overlap lk_landmarks_match(const lk_landmarks *from, const lk_landmarks *to, lk_match *agreeing)
{
    lk_match matches[LK_LANDMARKS];
    size_t count = pair_up(from, to, matches);
    lk_consensus found = lk_consensus_find(matches, count, rules);
    if (found.inliers < FEWEST)
        return (lk_overlap){.agreeing = found.inliers};
    for (size_t n = 0; agreeing && n < count; n++)
        if (lk_match_agrees(&matches[n], found.map, rules.tolerance))
            *agreeing++ = matches[n];
    return (lk_overlap){found.inliers, true, found.map};
}

lk_affine lk_landmarks_to_file(const lk_landmarks *landmarks)
{
    lk_box frame = landmarks->frame;
    return (lk_affine){(float)frame.width / landmarks->extent.x,
                       0,
                       (float)frame.x,
                       0,
                       (float)frame.height / landmarks->extent.y,
                       (float)frame.y};
}

static int nearest_within(float value, int start, int length)
{
    return (int)lrintf(CLAMP(value, (float)start, (float)(start + length)));
}

lk_box lk_landmarks_locate(const lk_landmarks *from, const lk_landmarks *to, lk_affine map)
{
    map = lk_affine_then(map, lk_landmarks_to_file(to));
    lk_point half = {from->extent.x / 2, from->extent.y / 2}, centre = lk_affine_apply(map, half);
    float across = fabsf(map.xx) * half.x + fabsf(map.xy) * half.y;
    float down = fabsf(map.yx) * half.x + fabsf(map.yy) * half.y;
    lk_box frame = to->frame;
    int left = nearest_within(centre.x - across, frame.x, frame.width);
    int top = nearest_within(centre.y - down, frame.y, frame.height);
    return (lk_box){left, top, nearest_within(centre.x + across, frame.x, frame.width) - left,
                    nearest_within(centre.y + down, frame.y, frame.height) - top};
}
