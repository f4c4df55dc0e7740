/* The distance is Euclidean between the points that colour_space.c gives histograms, and leaving
 * axes out can only shorten it. So a bound needs no more than the first few of each point. */
#include "metric/quadratic.h"

#include "kernel/distance.h"
#include "metric/colour_space.h"

#include <glib.h>
#include <math.h>

#define FIRST_AXES(name, axes)                                    \
    static size_t name##_size(G_GNUC_UNUSED size_t size)          \
    {                                                             \
        return (axes) * sizeof(float);                            \
    }                                                             \
    static void name##_encode(lk_descriptor histogram, void *out) \
    {                                                             \
        lk_place_histogram(histogram.data, axes, out);            \
    }                                                             \
    static const lk_coding name = {#name, 1, name##_size, name##_encode};

FIRST_AXES(means, LK_MEAN_AXES)
FIRST_AXES(moments, LK_MOMENT_AXES)
FIRST_AXES(points, LK_COLOUR_AXES)

static void measure(lk_descriptor query, const void *rows, size_t size, size_t count, float *out)
{
    lk_distance()->l2(query.data, rows, count, size / sizeof(float), out);
}

/* The kernel adds these terms first and in the same order for a whole point, so rounding cannot
 * lift the bound above the distance. */
static void compare_moments(lk_descriptor query, const void *codes, size_t count, float *out)
{
    G_STATIC_ASSERT(LK_MOMENT_AXES % LK_LANES == 0);
    float point[LK_MOMENT_AXES];
    moments_encode(query, point);
    lk_distance()->l2(point, codes, count, LK_MOMENT_AXES, out);
}

static void compare_means(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const float below_rounding = 0.99999F, *row = codes;
    float mean[LK_MEAN_AXES];
    means_encode(query, mean);
    for (size_t r = 0; r < count; r++, row += LK_MEAN_AXES) {
        float x = row[0] - mean[0], y = row[1] - mean[1], z = row[2] - mean[2];
        out[r] = sqrtf(x * x + y * y + z * z) * below_rounding;
    }
}

const lk_screen lk_screen_mean_colour = {&means, compare_means};

const lk_metric lk_metric_quadratic = {
    .choice = {"quadratic", "between colour histograms, with similar colours counting as close"},
    .needs = LK_COLOUR_SHARES,
    .form = &points,
    .measure = measure,
    .bound = &(const lk_screen){&moments, compare_moments},
};
