/* From a ranking of rows to a list of names. */
#pragma once

#include "search/inquiry.h"

/* Leaves out the examples themselves. */
lk_results *lk_results_new(const lk_inquiry *inquiry, const lk_ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_results, lk_results_free)
