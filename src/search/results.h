/* From a ranking of rows to a list of names. */
#pragma once

#include "search/example.h"

/* Leaves out the example itself. */
lk_results *lk_results_new(const lk_plan *plan, const lk_ranking *ranking,
                           const lk_example_file *example);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_results, lk_results_free)
