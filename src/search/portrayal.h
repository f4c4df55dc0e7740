/* Giving an example its descriptors. */
#pragma once

#include "search/example.h"

/* Adds those of each of the plan's terms: from the catalogue if it has them, or else made as
 * indexing would make them. `bench` has loaded the example's file, if it has one, and may be empty
 * if not. */
bool lk_portray(const lk_plan *plan, lk_bench *bench, const lk_box *box, lk_example_file *example,
                lk_error *error);

/* Adds the one descriptor of a plan with one term. */
void lk_portray_as(const lk_plan *plan, lk_descriptor descriptor, lk_example_file *example);
