/* QBIC's distance between colour histograms, which knows that orange is nearer red than blue is. */
#pragma once

#include "metric/metric.h"

extern const lk_metric lk_metric_quadratic;

/* A bound on it from mean colours alone. The metric's own bound is tighter. */
extern const lk_screen lk_screen_mean_colour;
