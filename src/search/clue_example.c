/* Like this file, row or vector; or, with a negative weight, unlike it. */
#include "search/clue.h"

/* With no method named, the first example's kind chooses one. An unusual kind shows when the usual
 * method fails on it. */
static bool read_example(lk_inquiry *inquiry, const lk_clue *clue, lk_example_file *example,
                         lk_error *error)
{
    const lk_plan *plan = inquiry->plan;
    if (lk_example_read(plan, inquiry->bench, clue, example, error))
        return true;
    if (plan->options.method || inquiry->examples->len || !example->medium ||
        example->medium == plan->terms->corpus->method->kind ||
        !(plan = lk_plan_for_medium(plan, example->medium, error)))
        return false;
    inquiry->plan = plan;
    lk_example_clear(example);
    return lk_example_read(plan, inquiry->bench, clue, example, error);
}

bool lk_add_example_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    g_auto(lk_example_file) example = {};
    if (!read_example(inquiry, clue, &example, error))
        return false;
    if (!clue->vector)
        lk_inquiry_bar(inquiry, lk_example_sole_item(&example, inquiry->plan->view));
    if (!inquiry->title)
        inquiry->title = g_strdup(clue->vector && clue->text ? clue->text : example.name);
    lk_inquiry_add_example(inquiry, &example, weight);
    return true;
}
