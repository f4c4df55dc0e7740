/* Metrics that are defined on their codes, so that one screen is the distance and both bounds. */
#pragma once

#include "metric/metric.h"

#include <glib.h>
#include <math.h>

/* The stencil kernels are fastest on rows that zeros fill out to whole vectors. */
#define LK_PADDED(width) (((width) + 63) / 64 * 64)

enum {
    LK_STEPS = 400 /* to the unit, when a long vector of length 1 is rounded to bytes */
};

static inline void lk_round_to_steps(const float *values, size_t count, int8_t *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (int8_t)lrintf(CLAMP(values[i] * LK_STEPS, -INT8_MAX, INT8_MAX));
}

/* 1 - x·y, from the dot product of x and y in steps. */
static inline float lk_misfit(int32_t product)
{
    return (float)MAX(LK_STEPS * LK_STEPS - product, 0) / (LK_STEPS * LK_STEPS);
}

static inline void lk_measure_by_screen(const lk_screen *screen, lk_descriptor query,
                                        const void *rows, size_t size, size_t count, float *out)
{
    enum {
        BATCH = 256
    };
    size_t room = screen->coding->size(size);
    g_autofree char *codes = g_malloc0_n(MIN(count, BATCH), room);
    for (size_t first = 0, taken; first < count; first += taken) {
        taken = MIN(count - first, BATCH);
        for (size_t r = 0; r < taken; r++)
            screen->coding->encode((lk_descriptor){(const char *)rows + (first + r) * size, size},
                                   codes + r * room);
        screen->run(query, codes, taken, out + first);
    }
}

/* Defines lk_metric_ID. `column` names its codes in the cache. */
#define LK_SCREENED_METRIC(id, column, code_size, encode, run)                               \
    static const lk_screen screen = {&(const lk_coding){column, 1, code_size, encode}, run}; \
    static void measure(lk_descriptor query, const void *rows, size_t size, size_t count,    \
                        float *out)                                                          \
    {                                                                                        \
        lk_measure_by_screen(&screen, query, rows, size, count, out);                        \
    }                                                                                        \
    const lk_metric lk_metric_##id = {                                                       \
        .choice = {.name = #id}, .measure = measure, .bound = &screen, .cap = &screen};
