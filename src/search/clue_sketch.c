/* Like this line drawing or rough painting. */
#include "feature/ink.h"
#include "feature/methods.h"
#include "feature/outline.h"
#include "feature/paint.h"
#include "search/clue.h"

static bool take_outline(lk_inquiry *inquiry, const lk_image *ink, lk_term *term, lk_error *error)
{
    if (!ink)
        return lk_fail(error, LK_ERROR_INPUT, "it has no lines to follow");
    lk_line_drawing *drawing = g_new(lk_line_drawing, 1);
    g_ptr_array_add(inquiry->blocks, drawing);
    lk_read_line_drawing(inquiry->bench->canvas, ink, drawing);
    term->metric = &lk_metric_drawing;
    term->query = (lk_descriptor){drawing, sizeof *drawing};
    return true;
}

static bool take_painting(lk_inquiry *inquiry, const lk_picture *picture, lk_term *term,
                          lk_error *error)
{
    lk_painting *painting = g_new(lk_painting, 1);
    g_ptr_array_add(inquiry->blocks, painting);
    term->metric = &lk_metric_painting;
    term->query = (lk_descriptor){painting, sizeof *painting};
    return lk_read_painting(picture->image, picture->opacity, painting) ||
           lk_fail(error, LK_ERROR_INPUT, "it is transparent all over");
}

/* The weight that the options give a method; 0 if they do not name it. */
static float asked_for(const lk_plan *plan, const lk_method *method)
{
    float weight = 0;
    for (size_t i = 0; plan->options.method && i < plan->count; i++)
        if (g_str_equal(plan->terms[i].corpus->method->name, method->choice.name))
            weight += plan->terms[i].weight;
    return weight;
}

static bool add_term(lk_inquiry *inquiry, const char *method, lk_term term, lk_error *error)
{
    term.corpus = lk_plan_corpus(inquiry->plan, method, error);
    if (term.corpus)
        lk_inquiry_add_term(inquiry, term, method, term.metric->choice.name);
    return term.corpus;
}

static bool add_terms(lk_inquiry *inquiry, const lk_picture *picture, float weight, lk_error *error)
{
    bool only_lines;
    g_autoptr(lk_image) ink = lk_lift_ink(picture->image, &only_lines);
    float lines = asked_for(inquiry->plan, &lk_method_outline);
    float areas = asked_for(inquiry->plan, &lk_method_paint);
    float share = lines + areas > 0 ? lines / (lines + areas) : (float)only_lines;
    lk_term outline = {.weight = weight * share}, paint = {.weight = weight * (1 - share)};
    if (share > 0 && !(take_outline(inquiry, ink, &outline, error) &&
                       add_term(inquiry, "outline", outline, error)))
        return false;
    return share == 1 || (take_painting(inquiry, picture, &paint, error) &&
                          add_term(inquiry, "paint", paint, error));
}

bool lk_add_sketch_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    if (!clue->text && !clue->bytes)
        return lk_fail(error, LK_ERROR_USAGE, "a sketch needs a file, or the bytes of one");
    if (!lk_plan_goes_plainly(inquiry->plan, "take a sketch", error))
        return false;
    g_auto(lk_example_file) file = {};
    lk_picture picture;
    if (!lk_example_picture(inquiry->plan, inquiry->bench, clue, &file, &picture, error) ||
        !add_terms(inquiry, &picture, weight, error))
        return lk_fail_within(error, "cannot search by the sketch %s",
                              clue->text ? clue->text : "given");
    lk_inquiry_bar(inquiry, lk_example_sole_item(&file, inquiry->plan->view));
    if (!inquiry->title)
        inquiry->title = g_strdup(file.name);
    g_array_append_val(inquiry->sketches, file);
    file = (lk_example_file){};
    return true;
}
