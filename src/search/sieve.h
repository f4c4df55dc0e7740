/* Exact search of a large corpus of vectors, by sweeping its slabs. */
#pragma once

#include "search/errand.h"

/* Does those of the errands that it can, and that are not done. They share a corpus, a metric and a
 * limit. `originals` may be NULL. */
void lk_sieve(lk_errand *errands, size_t count, const lk_originals *originals, unsigned threads);
