#include "cluster/validity.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    COUNT = 900,
    WIDTH = 21,
    ROUNDS = 100
};

static float values[COUNT * WIDTH];
static const lk_matrix rows = {values, COUNT, WIDTH};

/* Row r lies in blob r % blobs. */
static void make_blobs(size_t blobs, double spread, double offset)
{
    g_autoptr(GRand) noise = g_rand_new_with_seed(1);
    for (size_t r = 0; r < COUNT; r++) {
        g_autoptr(GRand) centre = g_rand_new_with_seed(2 + r % blobs);
        for (size_t i = 0; i < WIDTH; i++)
            values[r * WIDTH + i] =
                (float)(offset + g_rand_double(centre) + spread * g_rand_double(noise));
    }
}

static lk_partition *cluster(size_t clusters, unsigned threads)
{
    g_autoptr(lk_points) points = lk_points_new(rows, threads);
    return lk_kmeans(points, clusters, ROUNDS, threads);
}

static double gap(const float *x, const float *y)
{
    double sum = 0;
    for (size_t i = 0; i < WIDTH; i++)
        sum += pow((double)x[i] - y[i], 2);
    return sqrt(sum);
}

static void ends_at_a_fixed_point([[maybe_unused]] void **state)
{
    make_blobs(1, 1, 0);
    g_autoptr(lk_partition) p = cluster(40, 2);
    static float means[40][WIDTH];
    for (size_t r = 0; r < COUNT; r++) {
        const float *row = lk_matrix_row(rows, r);
        size_t own = p->labels[r];
        for (size_t c = 0; c < p->count; c++)
            assert_true(gap(row, p->centres + own * WIDTH) <
                        gap(row, p->centres + c * WIDTH) + 1e-3);
        for (size_t i = 0; i < WIDTH; i++)
            means[own][i] += row[i] / (float)p->sizes[own];
    }
    for (size_t c = 0; c < p->count; c++)
        assert_true(gap(means[c], p->centres + c * WIDTH) < 1e-4);
}

static void is_the_same_on_any_threads([[maybe_unused]] void **state)
{
    make_blobs(1, 1, 0);
    g_autoptr(lk_partition) one = cluster(33, 1);
    g_autoptr(lk_partition) many = cluster(33, 5);
    assert_memory_equal(one->centres, many->centres, sizeof(float[33][WIDTH]));
    assert_memory_equal(one->labels, many->labels, sizeof(uint32_t[COUNT]));
}

static void finds_blobs_far_from_zero_beside_a_wild_row([[maybe_unused]] void **state)
{
    make_blobs(10, 0.1, 1e4);
    values[0] = 1e12F;
    g_autoptr(lk_partition) p = cluster(11, 1);
    assert_int_equal(p->sizes[p->labels[0]], 1);
    for (size_t r = 11; r < COUNT; r++) {
        assert_int_equal(p->labels[r], p->labels[r - 10]);
        assert_in_range(p->sizes[p->labels[r]], COUNT / 10 - 1, COUNT / 10);
    }
}

static void leaves_spare_clusters_empty([[maybe_unused]] void **state)
{
    make_blobs(3, 0, 0);
    g_autoptr(lk_partition) p = cluster(8, 1);
    for (size_t r = 0; r < COUNT; r++) {
        assert_int_equal(p->sizes[p->labels[r]], COUNT / 3);
        assert_true(gap(lk_matrix_row(rows, r), p->centres + p->labels[r] * WIDTH) < 1e-6);
    }
}

/* {0, 2} and {10, 12, 14}, and an empty cluster that must not count. */
static void scores_as_worked_by_hand([[maybe_unused]] void **state)
{
    g_autoptr(lk_points) points = lk_points_new((lk_matrix){(float[]){0, 2, 10, 12, 14}, 5, 1}, 1);
    lk_partition p = {3, (float[]){1, 12, 2}, (size_t[]){2, 3, 0}, (uint32_t[]){0, 0, 1, 1, 1}};
    double scores[LK_VALIDITY_INDEXES];
    lk_validity_score(points, &p, 1, scores);
    double silhouettes = 10.0 / 12 + 8.0 / 10 + 6.0 / 9 + 9.0 / 11 + 10.0 / 13;
    double between = 2 * pow(7.6 - 1, 2) + 3 * pow(12 - 7.6, 2), within = 2 + 8;
    assert_float_equal(scores[LK_SILHOUETTE], silhouettes / 5, 1e-4);
    assert_float_equal(scores[LK_DAVIES_BOULDIN], (1 + 4.0 / 3) / 11, 1e-4);
    assert_float_equal(scores[LK_CALINSKI_HARABASZ], between / (within / 3), 1e-4);
    assert_float_equal(scores[LK_DUNN], 8.0 / 4, 1e-4);
    assert_float_equal(scores[LK_XIE_BENI], within / (5 * 11 * 11), 1e-4);
}

static void votes_for_the_true_number_of_blobs([[maybe_unused]] void **state)
{
    for (size_t blobs = 15; blobs <= 60; blobs *= 2) {
        make_blobs(blobs, 0.1, 0);
        uint32_t votes[LK_VALIDITY_INDEXES];
        assert_int_equal(lk_validity_vote(rows, COUNT, 2, votes), blobs);
        for (size_t i = 0; i < LK_VALIDITY_INDEXES; i++)
            assert_int_equal(votes[i], blobs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_at_a_fixed_point),
        cmocka_unit_test(is_the_same_on_any_threads),
        cmocka_unit_test(finds_blobs_far_from_zero_beside_a_wild_row),
        cmocka_unit_test(leaves_spare_clusters_empty),
        cmocka_unit_test(scores_as_worked_by_hand),
        cmocka_unit_test(votes_for_the_true_number_of_blobs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
