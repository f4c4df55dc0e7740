/* Ranking by several terms at once. */
#pragma once

#include "search/term.h"

/* Offers the ranking the weighted mean of the terms' standardised distances, for the rows of its
 * corpus whose items every term's corpus has. With `screened`, bounds spare most of the work and
 * the answer is the same. A negative weight asks for what is unlike the term. */
void lk_fuse(const lk_term *terms, size_t count, bool screened, lk_ranking *ranking);
