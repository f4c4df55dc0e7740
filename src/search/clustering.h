/* Making a corpus's clusters, and keeping them in step with it. */
#pragma once

#include "search/clusters.h"
#include "search/term.h"

/* For lk_route.suits: only vectors have centres. */
bool lk_clustering_suits(const lk_term *term, lk_error *error);

/* The clusters of the term's corpus under its metric, holding exactly its rows, hidden ones too.
 * They are the corpus's. NULL if it is empty or cannot be read. */
const lk_clusters *lk_clustering_of(const lk_term *term);
