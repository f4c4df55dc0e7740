#include "search/clue.h"

#include "search/filters.h"
#include "search/listing.h"

#include <math.h>

enum {
    MOST_CLUES = 256
};

static lk_clue_fn *const kinds[] = {
    [LK_CLUE_EXAMPLE] = lk_add_example_clue,
    [LK_CLUE_TEXT] = lk_add_text_clue,
    [LK_CLUE_COLOR] = lk_add_colour_clue,
    [LK_CLUE_SKETCH] = lk_add_sketch_clue,
};

static bool add_clue(lk_inquiry *inquiry, const lk_clue *clue, lk_error *error)
{
    double weight = clue->weight == 0 ? 1 : clue->weight;
    if (clue->kind >= G_N_ELEMENTS(kinds))
        return lk_fail(error, LK_ERROR_USAGE, "a clue is of no known kind");
    if (!(fabs(weight) >= 1e-9 && fabs(weight) <= 1e9))
        return lk_fail(error, LK_ERROR_USAGE, "%g is not a usable weight for a clue", weight);
    return kinds[clue->kind](inquiry, clue, (float)weight, error);
}

bool lk_add_clues(lk_inquiry *inquiry, const lk_query *query, lk_error *error)
{
    if (query->clue_count > MOST_CLUES)
        return lk_fail(error, LK_ERROR_LIMIT, "a query has at most %d clues", MOST_CLUES);
    if (query->example && !add_clue(inquiry, &(lk_clue){.text = query->example}, error))
        return false;
    for (size_t n = 0; n < query->clue_count; n++)
        if (!add_clue(inquiry, &query->clues[n], error))
            return false;
    if (!inquiry->terms->len && (query->clue_count || lk_options_filter(&inquiry->plan->options)))
        lk_add_listing(inquiry);
    return inquiry->terms->len || lk_fail(error, LK_ERROR_USAGE, "the query has no clue");
}
