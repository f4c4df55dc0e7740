/* What words mean, by the index's CLIP model. */
#pragma once

#include "search/inquiry.h"

/* Whether words are to be searched by their meaning too. */
bool lk_meaning_is_wanted(const lk_plan *plan);

/* Adds a term for images that fit the words. Hits that no explainer so far has found words in are
 * marked as matching by meaning. */
bool lk_add_meaning(lk_inquiry *inquiry, const char *words, float weight, lk_error *error);
