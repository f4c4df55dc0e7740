/* The comma lists among the options of an evaluation. */
#pragma once

#include "base/error.h"

/* An lk_search_options for each combination of the choices that `lists` has, the method changing
 * slowest. Their strings belong to `arena`. */
GArray *lk_combine(const lk_search_options *lists, void *arena, lk_error *error);

/* Rising size_t values. `list` may be NULL for the default, which stops at a `limit` that is not 0.
 */
GArray *lk_parse_depths(const char *list, size_t limit, lk_error *error);

/* From "concept=label,...", or NULL, to a table of labels by concept. */
GHashTable *lk_parse_labels(const char *list, lk_error *error);
