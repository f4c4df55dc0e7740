/* Fisher's paired randomisation test. If two systems are equally good, the sign of each query's
 * difference is a coin's toss, so p is the share of all choices of signs whose sum is at least as
 * far from zero as the true one. Few queries allow trying every choice. With more, a sample is
 * tried, and the true choice is counted among it so that p is never zero. */
#include "eval/significance.h"

#include <glib.h>
#include <math.h>

enum {
    EXHAUSTIVE_BITS = 16,
    SAMPLES = 10000,
};

static double signed_sum(const double *a, const double *b, size_t count, guint32 flips)
{
    static const double signs[] = {1, -1};
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += signs[flips >> i & 1] * (a[i] - b[i]);
    return sum;
}

double lk_randomisation_test(const double *a, const double *b, size_t count)
{
    double observed = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        observed += a[i] - b[i];
        size += fabs(a[i] - b[i]);
    }
    double threshold = fabs(observed) - 1e-10 * size; /* a tie must survive rounding */

    bool exhaustive = count <= EXHAUSTIVE_BITS;
    guint32 rounds = exhaustive ? 1U << count : SAMPLES - 1, extreme = !exhaustive;
    g_autoptr(GRand) coin = g_rand_new_with_seed(1);
    for (guint32 round = 0; round < rounds; round++) {
        double sum = 0;
        for (size_t i = 0; i < count; i += 32)
            sum +=
                signed_sum(a + i, b + i, MIN(32, count - i), exhaustive ? round : g_rand_int(coin));
        extreme += fabs(sum) >= threshold;
    }
    return (double)extreme / (rounds + !exhaustive);
}
