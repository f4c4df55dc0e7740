/* What to try next, when a search has not gone as it was probably meant to. */
#pragma once

#include "likeness.h"

/* May add to the message. Returns false. */
bool lk_advise_on_failure(const lk_query *query, lk_error *error);

void lk_advise_on_results(const lk_results *results, const lk_search_options *options);
