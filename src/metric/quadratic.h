/* QBIC's distance between colour histograms, which knows that orange is nearer red than blue is. */
#pragma once

#include "metric/metric.h"

/* A bound on it from mean colours alone. The metric's own bound is tighter. */
extern const lk_screen lk_screen_mean_colour;
