/* Metrics that are defined on their codes, so that one screen is the distance and both bounds. */
#pragma once

#include "metric/metric.h"

#include <glib.h>

/* Does the work of such a metric's `measure`. */
static inline void lk_measure_by_screen(const lk_screen *screen, lk_descriptor query,
                                        const void *rows, size_t size, size_t count, float *out)
{
    g_autofree void *code = g_malloc0(screen->coding->size(size));
    for (size_t r = 0; r < count; r++) {
        screen->coding->encode((lk_descriptor){(const char *)rows + r * size, size}, code);
        screen->run(query, code, 1, &out[r]);
    }
}
