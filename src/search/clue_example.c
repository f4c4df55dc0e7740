/* Like this file, row or vector; or, with a negative weight, unlike it. */
#include "search/clue.h"

bool lk_add_example_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    g_auto(lk_example_file) example = {0};
    if (!lk_example_read(inquiry->plan, inquiry->bench, clue, &example, error))
        return false;
    lk_inquiry_bar(inquiry, lk_example_sole_item(&example, inquiry->plan->view));
    if (!inquiry->title)
        inquiry->title = g_strdup(clue->vector && clue->text ? clue->text : example.name);
    lk_inquiry_add_example(inquiry, &example, weight);
    return true;
}
