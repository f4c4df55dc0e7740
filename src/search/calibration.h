/* How much effort a recall takes, as measured on the corpus itself. */
#pragma once

#include "search/voyage.h"

/* The least effort that finds at least `recall` of the nearest `limit` rows under the term's
 * metric. False if none is known to, short of an exact search. */
bool lk_effort_for(const lk_atlas *atlas, const lk_term *term, size_t limit, double recall,
                   lk_effort *effort);
