/* The distance is Euclidean between the points that colour_space.c gives histograms, and leaving
 * axes out can only shorten it. So a bound needs no more than the first few of each point. */
#include "metric/quadratic.h"

#include "kernel/distance.h"
#include "metric/colour_space.h"

#include <glib.h>
#include <math.h>

#define FIRST_AXES(name, axes)                                    \
    static size_t name##_size([[maybe_unused]] size_t size)       \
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

/* Low enough that rounding cannot lift it above the distance. */
static float bound_from(float squares)
{
    return sqrtf(squares) * 0.99999F;
}

static void compare_means(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const float *row = codes;
    float mean[LK_MEAN_AXES];
    means_encode(query, mean);
    for (size_t r = 0; r < count; r++, row += LK_MEAN_AXES) {
        float x = row[0] - mean[0], y = row[1] - mean[1], z = row[2] - mean[2];
        out[r] = bound_from(x * x + y * y + z * z);
    }
}

/* Rows this short are quicker in narrow vectors than in the kernel's wide ones. */
static void compare_moments(lk_descriptor query, const void *codes, size_t count, float *out)
{
    typedef float quad __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));
    const quad *row = codes;
    quad point[LK_MOMENT_AXES / 4];
    moments_encode(query, point);
    for (size_t r = 0; r < count; r++, row += G_N_ELEMENTS(point)) {
        quad sums = {};
        for (size_t q = 0; q < G_N_ELEMENTS(point); q++)
            sums += (row[q] - point[q]) * (row[q] - point[q]);
        out[r] = bound_from(sums[0] + sums[2] + (sums[1] + sums[3]));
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
