#include "search/meaning.h"

#include "base/arena.h"
#include "feature/methods.h"

bool lk_meaning_is_wanted(const lk_plan *plan)
{
    return !plan->options.literal &&
           lk_methods_named(plan->view->methods, lk_method_clip.choice.name);
}

static void explain(void *words, lk_results *results, lk_hit *hit)
{
    if (hit->match_count)
        return;
    const char *copy = lk_arena_copy(results, words);
    lk_word_match match = {.words = copy, .source = "meaning", .context = copy};
    hit->matches = lk_arena_keep(results, g_memdup2(&match, sizeof match));
    hit->match_count = 1;
}

bool lk_add_meaning(lk_inquiry *inquiry, const char *words, float weight, lk_error *error)
{
    const lk_method *clip = &lk_method_clip;
    lk_corpus *corpus = lk_plan_corpus(inquiry->plan, clip->choice.name, error);
    lk_model *model = corpus ? lk_view_model(corpus->view, corpus->method, false, error) : nullptr;
    if (!model)
        return false;
    float *embedding = g_malloc(corpus->method->size);
    g_ptr_array_add(inquiry->blocks, embedding);
    if (!lk_model_embed_text(model, words, embedding, error))
        return lk_blame_model(clip->choice.name, error);

    lk_term term = {.corpus = corpus,
                    .metric =
                        lk_metric_find(clip->metric, clip->choice.name, clip->traits, nullptr),
                    .query = {embedding, corpus->method->size},
                    .weight = weight,
                    .optional = true};
    lk_inquiry_add_term(inquiry, term, clip->choice.name, clip->metric);
    if (weight > 0)
        g_array_append_val(inquiry->explainers, ((lk_explainer){explain, g_strdup(words), g_free}));
    return true;
}
