#include "search/inquiry.h"

#include "search/fusion.h"
#include "store/items.h"

#include <math.h>

static void clear_explainer(void *data)
{
    lk_explainer *explainer = data;
    explainer->free(explainer->state);
}

lk_inquiry lk_inquiry_start(const lk_plan *plan, lk_bench *bench, unsigned threads)
{
    lk_inquiry inquiry = {
        .plan = plan,
        .bench = bench,
        .threads = threads,
        .terms = g_array_new(FALSE, FALSE, sizeof(lk_term)),
        .examples = g_array_new(FALSE, FALSE, sizeof(lk_example_file)),
        .sketches = g_array_new(FALSE, FALSE, sizeof(lk_example_file)),
        .explainers = g_array_new(FALSE, FALSE, sizeof(lk_explainer)),
        .blocks = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(inquiry.examples, (GDestroyNotify)lk_example_clear);
    g_array_set_clear_func(inquiry.sketches, (GDestroyNotify)lk_example_clear);
    g_array_set_clear_func(inquiry.explainers, clear_explainer);
    return inquiry;
}

void lk_inquiry_clear(lk_inquiry *inquiry)
{
    g_array_unref(inquiry->explainers);
    g_array_unref(inquiry->terms);
    g_array_unref(inquiry->examples);
    g_array_unref(inquiry->sketches);
    g_ptr_array_unref(inquiry->blocks);
    lk_corpus_free(inquiry->matched);
    g_free(inquiry->bar.items);
    g_free(inquiry->title);
    g_free(inquiry->method);
    g_free(inquiry->metric);
}

void lk_inquiry_add_term(lk_inquiry *inquiry, lk_term term, const char *method, const char *metric)
{
    term.threads = inquiry->threads;
    g_array_append_val(inquiry->terms, term);
    lk_name_also(&inquiry->method, method);
    lk_name_also(&inquiry->metric, metric);
}

void lk_inquiry_add_example(lk_inquiry *inquiry, lk_example_file *example, float weight)
{
    const lk_plan *plan = inquiry->plan;
    float total = 0;
    for (size_t i = 0; i < plan->count; i++)
        total += plan->terms[i].weight;
    for (size_t i = 0; i < plan->count; i++) {
        lk_term term = plan->terms[i];
        const GArray *parts = example->descriptors->pdata[i];
        g_ptr_array_add(inquiry->blocks, lk_term_ask(&term, (const void *)parts->data, parts->len));
        term.weight *= weight / total;
        lk_inquiry_add_term(inquiry, term, plan->method, plan->metric);
    }
    example->wanted = weight > 0;
    g_array_append_val(inquiry->examples, *example);
    *example = (lk_example_file){};
}

void lk_inquiry_bar(lk_inquiry *inquiry, int64_t item)
{
    lk_bar *bar = &inquiry->bar;
    if (!item || !bar->item) {
        bar->item += item;
        return;
    }
    if (!bar->items) {
        LK_HOLD(inquiry->plan->view);
        bar->count = lk_items_bound(inquiry->plan->view->db);
        bar->items = g_new0(bool, bar->count);
    }
    if ((size_t)item < bar->count)
        bar->items[item] = true;
}

static bool is_in(lk_corpus *corpus, int64_t item)
{
    size_t bound;
    const uint32_t *rows = lk_corpus_rows_by_item(corpus, &bound);
    return (size_t)item < bound && rows[item] != LK_NO_ROW;
}

/* The corpus of the first term that insists on one. Or else the items that some term has a score
 * for, with those of an optional corpus. */
static const lk_corpus *rows_to_rank(lk_inquiry *inquiry)
{
    const lk_term *terms = (const void *)inquiry->terms->data;
    lk_corpus *optional = nullptr;
    size_t bound = 0;
    for (guint i = 0; i < inquiry->terms->len; i++) {
        if (terms[i].corpus && !terms[i].optional)
            return terms[i].corpus;
        if (terms[i].corpus && (terms[i].weight > 0 || inquiry->terms->len == 1))
            optional = terms[i].corpus;
        bound = MAX(bound, terms[i].scores.count);
    }
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(lk_key));
    for (int64_t item = 1; (size_t)item < bound; item++) {
        bool matches = false;
        for (guint i = 0; i < inquiry->terms->len; i++)
            matches |= terms[i].weight > 0 && lk_term_score(&terms[i], item) > 0;
        if (matches && !(optional && is_in(optional, item)))
            g_array_append_val(keys, ((lk_key){item, (int32_t)item, NAN}));
    }
    if (optional && !keys->len) {
        g_array_unref(keys);
        return optional;
    }
    if (optional)
        g_array_append_vals(keys, optional->keys, (guint)optional->count);
    return inquiry->matched = lk_corpus_of_keys(inquiry->plan->view, keys);
}

const lk_term *lk_inquiry_lone_term(const lk_inquiry *inquiry)
{
    const lk_term *terms = (const void *)inquiry->terms->data;
    return inquiry->terms->len == 1 && terms->corpus && terms->weight > 0 ? terms : nullptr;
}

static bool find_best(const lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error)
{
    const lk_plan *plan = inquiry->plan;
    const lk_term *term = lk_inquiry_lone_term(inquiry);
    if (term ? plan->route->suits && !plan->route->suits(term, error)
             : !lk_plan_may_fuse(plan, error))
        return false;
    if (!term)
        lk_fuse((const void *)inquiry->terms->data, inquiry->terms->len,
                plan->route != &lk_route_scan, ranking);
    else if (term->surcharges)
        lk_route_scan.run(term, &plan->options, ranking);
    else if (plan->route->run)
        plan->route->run(term, &plan->options, ranking);
    else
        plan->route->run_many(&(lk_errand){term, ranking, false}, 1, &plan->options, term->threads);
    return true;
}

lk_ranking lk_inquiry_begin(lk_inquiry *inquiry)
{
    const lk_search_options *options = &inquiry->plan->options;
    return lk_ranking_start(rows_to_rank(inquiry), MAX(options->limit, options->shortlist),
                            options->bounded ? (float)options->within : INFINITY, inquiry->bar);
}

bool lk_inquiry_rank(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error)
{
    const lk_plan *plan = inquiry->plan;
    *ranking = lk_inquiry_begin(inquiry);
    if (!find_best(inquiry, ranking, error))
        return false;
    lk_ranking_settle(ranking);
    return !plan->reranker->run || plan->reranker->run(inquiry, ranking, error);
}
