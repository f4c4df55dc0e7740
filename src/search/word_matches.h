/* Which of a query's words a result has, and where. */
#pragma once

#include "search/inquiry.h"

/* Fills in hits' matches for these lk_clauses, which it need not outlive. */
lk_explainer lk_matches_explainer(lk_view *view, const GArray *clauses);
