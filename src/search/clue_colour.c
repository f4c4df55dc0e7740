/* With these colours: "navy:60%,#fc0". */
#include "metric/swatch_list.h"
#include "search/clue.h"

bool lk_add_colour_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    size_t count;
    lk_swatch *swatches = lk_read_swatches(clue->text ? clue->text : "", &count, error);
    if (!swatches)
        return false;
    g_ptr_array_add(inquiry->blocks, swatches);

    lk_term term = {.corpus = lk_plan_corpus(inquiry->plan, "histogram", error),
                    .metric = &lk_metric_swatches,
                    .query = {swatches, count * sizeof *swatches},
                    .weight = weight};
    if (!term.corpus || !lk_plan_goes_plainly(inquiry->plan, "take colours", error))
        return false;
    lk_inquiry_add_term(inquiry, term, "histogram", term.metric->choice.name);
    if (!inquiry->title)
        inquiry->title = g_strdup(clue->text);
    return true;
}
