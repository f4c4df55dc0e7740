/* Normalising vectors before they are compared. */
#pragma once

#include "metric/metric.h"

#include <glib.h>

/* What is known of one coordinate over a collection. */
typedef struct {
    double mean, deviation, low, high;
} lk_spread;

typedef struct {
    lk_choice choice;
    unsigned keeps, adds;                                                 /* lk_traits */
    void (*apply)(const lk_spread *spreads, size_t width, float *vector); /* NULL for "none" */
} lk_scaling;

const lk_choice *lk_scaling_at(size_t n);

static inline unsigned lk_scaled_traits(const lk_scaling *scaling, unsigned traits)
{
    return LK_VECTOR | (traits & scaling->keeps) | scaling->adds;
}

/* A spread for each coordinate of `count` vectors. */
lk_spread *lk_spreads_of(const float *const *vectors, size_t count, size_t width);
