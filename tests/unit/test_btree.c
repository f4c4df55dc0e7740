#include "store/btree.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    TREES = 3,
    COUNT = 30000 /* enough for three levels */
};

/* The same entries as a plain table: entry n is in tree n % TREES, or nowhere if its key is NaN. */
static float keys[COUNT];

static void assert_range(const GArray *forest, size_t tree, float low, float high)
{
    g_autofree bool *seen = g_new0(bool, COUNT);
    float last = low;
    for (lk_range run = lk_btree_range(forest, tree, low, high); lk_range_next(&run);)
        for (const lk_entry *entry = run.entries; entry < run.entries + run.count; entry++) {
            assert_true(entry->key >= last && entry->key == keys[entry->id] && !seen[entry->id]);
            last = entry->key;
            seen[entry->id] = true;
        }
    for (size_t n = 0; n < COUNT; n++)
        assert_true(seen[n] == (n % TREES == tree && keys[n] >= low && keys[n] <= high));
}

static void assert_ranges(const GArray *forest, GRand *random, int span)
{
    for (size_t tree = 0; tree < TREES; tree++) {
        assert_range(forest, tree, -INFINITY, INFINITY);
        for (int n = 0; n < 20; n++) {
            float low = (float)g_rand_int_range(random, -1, span + 1);
            assert_range(forest, tree, low,
                         low + (float)(n % 2 * g_rand_int_range(random, 0, span)));
        }
    }
}

static void fill(GArray *forest, GRand *random, int span)
{
    for (int64_t n = 0; n < COUNT; n++)
        if (isnan(keys[n])) {
            keys[n] = (float)g_rand_int_range(random, 0, span);
            lk_btree_insert(forest, n % TREES, (lk_entry){keys[n], .id = n});
        }
}

/* Empties whole leaves at both ends, and thins the others. */
static bool is_kept(lk_entry *entry, void *context)
{
    float place = entry->key / (float)*(int *)context;
    if (entry->id % 5 == 0 || place < 0.2F || place > 0.7F)
        keys[entry->id] = NAN;
    return !isnan(keys[entry->id]);
}

static void agrees_with_a_table([[maybe_unused]] void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int span = 1; span <= 1000000; span *= 100) { /* from all keys equal to few */
        g_autoptr(GArray) forest = lk_forest_new(TREES);
        for (size_t n = 0; n < COUNT; n++)
            keys[n] = NAN;
        for (int round = 0; round < 2; round++) {
            assert_ranges(forest, random, span);
            fill(forest, random, span);
            assert_ranges(forest, random, span);
            for (size_t tree = 0; tree < TREES; tree++)
                lk_btree_sweep(forest, tree, is_kept, &span);
        }
    }
}

static void a_narrow_range_reads_few_leaves([[maybe_unused]] void **state)
{
    g_autoptr(GArray) forest = lk_forest_new(1);
    for (int n = 0; n < COUNT; n++)
        lk_btree_insert(forest, 0, (lk_entry){.key = (float)n});
    size_t leaves = 0, found = 0;
    for (lk_range run = lk_btree_range(forest, 0, 20000, 20009); lk_range_next(&run); leaves++)
        found += run.count;
    assert_int_equal(found, 10);
    assert_in_range(leaves, 1, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_table),
        cmocka_unit_test(a_narrow_range_reads_few_leaves),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
