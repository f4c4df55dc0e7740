/* Queries that go by a route together, and their last step: the true distances to a few rows. */
#pragma once

#include "search/term.h"

typedef struct {
    const lk_term *term;
    lk_ranking *ranking;
    bool done; /* the ranking has been offered every row that should be in it */
} lk_errand;

/* Copies of a corpus's vectors and of its rows' names, which many threads can read at once and
 * several times faster than the catalogue. They take as much disk as the vectors. */
typedef struct lk_originals lk_originals;

const lk_originals *lk_originals_of(lk_corpus *corpus);

/* Does the errand by measuring `leads`, each a row and the least that its distance can be, until no
 * other can get in. Sorts them. `originals` may be NULL. */
void lk_errand_follow(lk_errand *errand, const lk_originals *originals, lk_pick *leads,
                      size_t count);
