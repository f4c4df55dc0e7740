/* VisualRank against a direct solve, and the links of a set too large to match every pair. */
#include "search/visualrank.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    N = 40,
    FAMILY = 10,
    CROWD = 24 * FAMILY,
    POINTS = 24,
};

static void link_up(GArray *links, uint32_t a, uint32_t b, float similarity)
{
    g_array_append_vals(links, &(lk_link){a, b, similarity}, 1);
}

/* The last few pictures have none. */
static GArray *random_links(GRand *random, double density)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(lk_link));
    for (uint32_t a = 0; a < N - 5; a++)
        for (uint32_t b = 0; b < a; b++)
            if (g_rand_double(random) < density)
                link_up(links, a, b, (float)g_rand_double_range(random, 0.01, 0.4));
    return links;
}

/* Solves (I - (1 - α) S) v = α p by elimination. The diagonal dominates, so no pivot is sought. */
static void solve(const GArray *links, const double *p, double alpha, double *v)
{
    double s[N][N] = {}, sums[N] = {}, m[N][N + 1];
    for (guint n = 0; n < links->len; n++) {
        lk_link link = g_array_index(links, lk_link, n);
        s[link.a][link.b] = s[link.b][link.a] = link.similarity;
        sums[link.a] += link.similarity;
        sums[link.b] += link.similarity;
    }
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++)
            m[i][j] = (i == j) - (1 - alpha) * (sums[j] > 0 ? s[i][j] / sums[j] : p[i]);
        m[i][N] = alpha * p[i];
    }
    for (int pivot = 0; pivot < N; pivot++)
        for (int i = 0; i < N; i++) {
            double factor = i == pivot ? 0 : m[i][pivot] / m[pivot][pivot];
            for (int j = 0; j <= N; j++)
                m[i][j] -= factor * m[pivot][j];
        }
    for (int i = 0; i < N; i++)
        v[i] = m[i][N] / m[i][i];
}

static void compare_with_solve(const GArray *links, const double *jump, const double *alpha)
{
    double p[N], total = 0, ours[N], direct[N];
    for (int i = 0; i < N; i++)
        total += jump ? jump[i] : 1;
    for (int i = 0; i < N; i++)
        p[i] = (jump ? jump[i] : 1) / total;
    solve(links, p, alpha ? *alpha : 0.15, direct);
    assert_true(lk_visualrank(links, jump, alpha, N, ours));
    for (int i = 0; i < N; i++)
        assert_true(fabs(ours[i] - direct[i]) < 1e-10);
}

/* The sparse graphs are mostly trees, on which a walk that never jumped would never settle. */
static void iteration_gives_the_direct_solution([[maybe_unused]] void **state)
{
    const double alphas[] = {0.001, 0.05, 0.5, 1};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 6; round++) {
        g_autoptr(GArray) links = random_links(random, round % 2 ? 0.03 : 0.3);
        double jump[N];
        for (int i = 0; i < N; i++)
            jump[i] = i % 3 ? g_rand_double(random) : 0;
        compare_with_solve(links, nullptr, nullptr);
        for (size_t n = 0; n < G_N_ELEMENTS(alphas); n++)
            compare_with_solve(links, n % 2 == (size_t)round / 3 ? jump : nullptr, &alphas[n]);
    }
}

static void a_copy_changes_no_rank([[maybe_unused]] void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(GArray) links = random_links(random, 0.3);
    double before[N], after[N + 1];
    lk_visualrank(links, nullptr, nullptr, N, before);
    for (guint n = links->len; n-- > 0;) {
        lk_link link = g_array_index(links, lk_link, n);
        if (link.b == 0)
            link_up(links, link.a, N, link.similarity);
    }
    link_up(links, 0, N, 0.9F);
    lk_visualrank(links, nullptr, nullptr, N + 1, after);
    for (int i = 0; i <= N; i++)
        assert_true(fabs(after[i] - before[i % N]) < 1e-10);
}

static void one_link_among_many_pictures_says_nothing([[maybe_unused]] void **state)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(lk_link));
    link_up(links, 7, 8, 0.2F);
    double ranks[N + 1];
    assert_false(lk_visualrank(links, nullptr, nullptr, N + 1, ranks));
    assert_true(ranks[7] == ranks[0]);
}

/* Half of its keypoints are its family's, and half its own. */
static lk_landmarks *member_of_crowd(uint32_t n)
{
    g_autoptr(GRand) family = g_rand_new_with_seed(CROWD + n / FAMILY);
    g_autoptr(GRand) own = g_rand_new_with_seed(n);
    lk_landmarks *landmarks = lk_landmarks_new(POINTS);
    for (int i = 0; i < POINTS; i++) {
        GRand *random = i % 2 ? family : own;
        float patch[LK_PATCH_AREA];
        for (int j = 0; j < LK_PATCH_AREA; j++)
            patch[j] = (float)g_rand_double(random);
        lk_sift()->describe(patch, &landmarks->sifts[i]);
        lk_point at = {(float)g_rand_int_range(random, 0, LK_LANDMARK_SIDE),
                       (float)g_rand_int_range(random, 0, LK_LANDMARK_SIDE)};
        landmarks->points[i] = (lk_keypoint){at, {2, 0}};
    }
    return landmarks;
}

static void a_large_set_finds_its_links_in_any_order([[maybe_unused]] void **state)
{
    const lk_landmarks *crowd[CROWD], *reversed[CROWD];
    for (uint32_t n = 0; n < CROWD; n++)
        crowd[n] = reversed[CROWD - 1 - n] = member_of_crowd(n);
    g_autoptr(GArray) links = lk_links_find(crowd, CROWD, 1, &(lk_meter){}, nullptr);
    g_autoptr(GArray) again = lk_links_find(reversed, CROWD, 3, &(lk_meter){}, nullptr);
    assert_int_equal(links->len, CROWD * (FAMILY - 1) / 2);
    assert_int_equal(again->len, links->len);
    for (guint n = 0; n < links->len; n++) {
        lk_link link = g_array_index(links, lk_link, n), same = g_array_index(again, lk_link, n);
        assert_int_equal(link.a / FAMILY, link.b / FAMILY);
        assert_true(link.similarity == 0.5F);
        assert_true(same.a == CROWD - 1 - link.a && same.b == CROWD - 1 - link.b);
    }
    for (uint32_t n = 0; n < CROWD; n++)
        lk_landmarks_unref((lk_landmarks *)crowd[n]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iteration_gives_the_direct_solution),
        cmocka_unit_test(a_copy_changes_no_rank),
        cmocka_unit_test(one_link_among_many_pictures_says_nothing),
        cmocka_unit_test(a_large_set_finds_its_links_in_any_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
