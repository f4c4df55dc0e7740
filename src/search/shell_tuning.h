/* Choosing the shell that gains most. */
#pragma once

#include "search/clusters.h"

/* The trees hold every row of `all`. Leading rows of `order` serve as queries. */
lk_shell lk_shell_tune(const lk_clusters *clusters, lk_matrix all, const GArray *order,
                       unsigned threads);
