/* lk_find_matches: the evidence behind a score of the re-ranker geometry. */
#include "base/arena.h"
#include "search/gallery.h"

constexpr double radius_in_arms = 3; /* of the blob that a keypoint stands on */

static lk_spot spot_of(const lk_landmarks *landmarks, lk_keypoint point)
{
    lk_affine to_file = lk_landmarks_to_file(landmarks);
    lk_point at = lk_affine_apply(to_file, point.at);
    float arm = hypotf(point.arm.x, point.arm.y) * lk_affine_scale(to_file);
    return (lk_spot){at.x, at.y, radius_in_arms * arm};
}

static lk_matches *matches_between(const lk_landmarks *example, lk_size size,
                                   const lk_landmarks *item)
{
    lk_matches *matches = lk_arena_new(sizeof *matches);
    *matches = (lk_matches){.example_width = size.width,
                            .example_height = size.height,
                            .item_width = item->frame.width,
                            .item_height = item->frame.height};
    lk_match agreeing[LK_LANDMARKS];
    lk_overlap overlap = lk_landmarks_match(example, item, agreeing);
    if (!overlap.verified)
        return matches;
    lk_spot_pair *pairs = lk_arena_keep(matches, g_new(lk_spot_pair, overlap.agreeing));
    for (size_t n = 0; n < overlap.agreeing; n++)
        pairs[n] =
            (lk_spot_pair){spot_of(example, agreeing[n].from), spot_of(item, agreeing[n].to)};
    matches->pairs = pairs;
    matches->count = overlap.agreeing;
    matches->box = lk_landmarks_locate(example, item, overlap.map);
    return matches;
}

static lk_matches *find_in(const lk_plan *plan, lk_bench *bench, const lk_clue *clue, int64_t item,
                           lk_error *error)
{
    g_auto(lk_example_file) example = {};
    if (!lk_example_read(plan, bench, clue, &example, error))
        return nullptr;
    g_autoptr(lk_landmarks) from = lk_gallery_example(plan->gallery, &example, error);
    g_autoptr(lk_landmarks) to = lk_gallery_item(plan->gallery, item, NAN);
    if (!from || !lk_view_ok(plan->view, error))
        return nullptr;
    if (!to->frame.width) {
        lk_set_error(error, LK_ERROR_NOT_FOUND, "item %" G_GINT64_FORMAT " has no preview", item);
        return nullptr;
    }
    lk_size whole = {from->frame.width, from->frame.height};
    return matches_between(from, example.image ? example.size : whole, to);
}

lk_matches *lk_find_matches(lk_index *index, const lk_clue *example, int64_t item, lk_error *error)
{
    if (!example || example->kind != LK_CLUE_EXAMPLE) {
        lk_set_error(error, LK_ERROR_USAGE, "only an example has keypoints to match");
        return nullptr;
    }
    const lk_search_options usual = {};
    g_autoptr(lk_view) view = lk_plan_view(index, &usual, error);
    g_autoptr(lk_plan) plan = view ? lk_plan_new(view, &usual, error) : nullptr;
    g_auto(lk_bench) bench = lk_bench_borrow(index);
    return plan ? find_in(plan, &bench, example, item, error) : nullptr;
}

void lk_matches_free(lk_matches *matches)
{
    lk_arena_free(matches);
}
