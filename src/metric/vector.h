/* The metrics that suit any vector of floats. Their formulas are in kernel/distance.c. */
#pragma once

#include "metric/metric.h"

extern const lk_metric lk_metric_l1, lk_metric_l2, lk_metric_linf, lk_metric_cosine, lk_metric_chi2,
    lk_metric_intersection, lk_metric_hellinger;
