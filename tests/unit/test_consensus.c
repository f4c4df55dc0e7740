/* RANSAC and the least-squares fits, against maps that are known. */
#include "metric/consensus.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    MATCHES = 100,
    TRUE_EVERY = 5,
};

static float draw(GRand *random, float low, float high)
{
    return (float)g_rand_double_range(random, low, high);
}

static lk_keypoint any_keypoint(GRand *random)
{
    float angle = draw(random, 0, 2 * (float)G_PI), size = draw(random, 2, 8);
    lk_point at = {draw(random, 0, 300), draw(random, 0, 200)};
    return (lk_keypoint){at, {size * cosf(angle), size * sinf(angle)}};
}

/* Where `map` takes a keypoint, give or take what a detector gets wrong. */
static lk_keypoint seen_again(GRand *random, lk_keypoint p, lk_affine map)
{
    lk_point at = lk_affine_apply(map, p.at);
    lk_point tip = lk_affine_apply(map, (lk_point){p.at.x + p.arm.x, p.at.y + p.arm.y});
    return (lk_keypoint){
        {at.x + draw(random, -0.4F, 0.4F), at.y + draw(random, -0.4F, 0.4F)},
        {(tip.x - at.x) * draw(random, 0.92F, 1.08F), (tip.y - at.y) * draw(random, 0.92F, 1.08F)},
    };
}

static void expect_found(lk_affine map, bool affine)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    lk_match matches[MATCHES];
    for (int n = 0; n < MATCHES; n++) {
        lk_keypoint from = any_keypoint(random);
        lk_keypoint to = n % TRUE_EVERY == 3 ? seen_again(random, from, map) : any_keypoint(random);
        matches[n] = (lk_match){from, to, lk_affine_determinant(map) < 0};
    }
    lk_consensus found = lk_consensus_find(matches, MATCHES, (lk_consensus_rules){2, affine, 30});
    assert_int_equal(found.inliers, MATCHES / TRUE_EVERY);
    lk_affine there_and_back = lk_affine_then(found.map, lk_affine_inverse(map));
    lk_point corner = lk_affine_apply(there_and_back, (lk_point){300, 200});
    assert_true(hypotf(corner.x - 300, corner.y - 200) < 1);
}

static void finds_a_map_that_one_match_in_five_follows(void **state)
{
    (void)state;
    expect_found((lk_affine){0.6F, -0.8F, 40, 0.8F, 0.6F, -15}, false);
    expect_found((lk_affine){-1.5F, 0, 500, 0, 1.5F, 7}, false);
    expect_found((lk_affine){1.1F, 0.12F, 5, 0.02F, 0.9F, 20}, true);
}

static void finds_none_in_noise(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    lk_match matches[MATCHES];
    for (int n = 0; n < MATCHES; n++) {
        matches[n] = (lk_match){.from = any_keypoint(random), .mirrored = n % 2};
        matches[n].to = any_keypoint(random);
    }
    lk_consensus_rules rules = {2, true, MATCHES};
    assert_in_range(lk_consensus_find(matches, MATCHES, rules).inliers, 1, 3);
    assert_int_equal(lk_consensus_find(matches, 0, rules).inliers, 0);
}

static void points_in_line_settle_a_similarity_alone(void **state)
{
    (void)state;
    lk_pairing sums = {};
    lk_affine map;
    assert_false(lk_pairing_similarity(&sums, false, &map));
    for (int n = 0; n < 5; n++)
        lk_pairing_add(&sums, (lk_point){10.0F * n, 0}, (lk_point){3, 20.0F * n}, 1);
    assert_false(lk_pairing_affine(&sums, &map));
    assert_true(lk_pairing_similarity(&sums, false, &map));
    assert_true(map.xx == 0 && map.xy == -2 && map.x0 == 3 && map.yx == 2 && map.y0 == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_map_that_one_match_in_five_follows),
        cmocka_unit_test(finds_none_in_noise),
        cmocka_unit_test(points_in_line_settle_a_similarity_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
