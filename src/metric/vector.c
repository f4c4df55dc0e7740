/* The metrics that suit any vector of floats. Their formulas are in kernel/distance.c. */
#include "kernel/distance.h"
#include "metric/metric.h"

#define MEASURE(name)                                                                              \
    static void name(lk_descriptor query, const void *rows, size_t size, size_t count, float *out) \
    {                                                                                              \
        lk_distance()->name(query.data, rows, count, size / sizeof(float), out);                   \
    }

static size_t code_size(size_t vector_size)
{
    return lk_code_size(vector_size / sizeof(float));
}

static void encode(lk_descriptor vector, void *code)
{
    lk_distance()->encode(vector.data, vector.size / sizeof(float), code);
}

static const lk_coding eight_bits = {"codes", 2, code_size, encode};

#define BOUND(name)                                                                          \
    static void run_##name(lk_descriptor query, const void *codes, size_t count, float *out) \
    {                                                                                        \
        lk_distance()->name(query.data, codes, count, query.size / sizeof(float), out);      \
    }                                                                                        \
    static const lk_screen name = {&eight_bits, run_##name};

MEASURE(l1)
MEASURE(l2)
MEASURE(linf)
MEASURE(cosine)
MEASURE(chi2)
MEASURE(intersection)
MEASURE(hellinger)
BOUND(l1_bound)
BOUND(l2_bound)
BOUND(linf_bound)
BOUND(cosine_bound)
BOUND(l1_cap)
BOUND(l2_cap)
BOUND(linf_cap)
BOUND(cosine_cap)

const lk_metric lk_metric_l1 = {
    .choice = {"l1", "the sum of absolute differences"},
    .needs = LK_VECTOR,
    .measure = l1,
    .bound = &l1_bound,
    .cap = &l1_cap,
};

const lk_metric lk_metric_l2 = {
    .choice = {"l2", "Euclidean distance"},
    .needs = LK_VECTOR,
    .measure = l2,
    .bound = &l2_bound,
    .cap = &l2_cap,
};

const lk_metric lk_metric_linf = {
    .choice = {"linf", "the largest absolute difference"},
    .needs = LK_VECTOR,
    .measure = linf,
    .bound = &linf_bound,
    .cap = &linf_cap,
};

const lk_metric lk_metric_cosine = {
    .choice = {"cosine", "one less the cosine of the angle"},
    .needs = LK_VECTOR,
    .measure = cosine,
    .bound = &cosine_bound,
    .cap = &cosine_cap,
};

const lk_metric lk_metric_chi2 = {
    .choice = {"chi2", "chi-squared distance between histograms"},
    .needs = LK_VECTOR | LK_NONNEGATIVE,
    .measure = chi2,
};

const lk_metric lk_metric_intersection = {
    .choice = {"intersection", "the share of two histograms that does not overlap"},
    .needs = LK_VECTOR | LK_NONNEGATIVE,
    .measure = intersection,
};

const lk_metric lk_metric_hellinger = {
    .choice = {"hellinger", "Euclidean distance between the square roots of histograms"},
    .needs = LK_VECTOR | LK_NONNEGATIVE,
    .measure = hellinger,
};
