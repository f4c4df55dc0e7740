#include "search/plan.h"

#include "base/choice.h"
#include "feature/method.h"
#include "search/filters.h"
#include "search/gallery.h"
#include "search/visualrank.h"
#include "store/index.h"

enum {
    MOST_TERMS = 32,
};

static const lk_route *find_route(const char *name, lk_error *error)
{
    return name ? lk_choose(lk_route_at, "route", name, error) : (const void *)lk_route_at(0);
}

static const lk_reranker *find_reranker(const char *name, lk_error *error)
{
    return name ? lk_choose(lk_reranker_at, "re-ranker", name, error) : &lk_reranker_none;
}

static bool is_negative(const double *given)
{
    return given && !(*given >= 0);
}

/* As much as can be checked without an index. */
static bool check_options(const lk_search_options *options, lk_error *error)
{
    if (options->bounded && !(options->within >= 0))
        return lk_fail(error, LK_ERROR_USAGE, "a distance to search within cannot be negative");
    if (is_negative(options->c_same) || is_negative(options->c_diff) || is_negative(options->reach))
        return lk_fail(error, LK_ERROR_USAGE, "c_same, c_diff and reach cannot be negative");
    if (!(options->recall >= 0 && options->recall <= 1))
        return lk_fail(error, LK_ERROR_USAGE, "a recall is a share from 0 to 1, such as 0.95");
    g_auto(lk_filter) filter = {};
    return lk_filter_parse(options, &filter, error) && find_route(options->route, error) &&
           find_reranker(options->rerank, error) && lk_visualrank_check(options->alpha, error) &&
           (!options->normalize ||
            lk_choose(lk_scaling_at, "normalization", options->normalize, error)) &&
           (!options->metric || lk_choose(lk_metric_at, "metric", options->metric, error));
}

static bool has_imported(const lk_view *view)
{
    bool found = false;
    for (guint i = 0; i < view->methods->len; i++)
        found |= ((const lk_stored_method *)view->methods->pdata[i])->kind == LK_KIND_ROW;
    return found;
}

const lk_stored_method *lk_method_stored(const GPtrArray *methods, const char *name,
                                         lk_error *error)
{
    const lk_stored_method *stored = lk_methods_named(methods, name);
    const lk_method *method = lk_method_find(name, stored ? nullptr : error);
    if (method && !stored)
        lk_set_error(error, LK_ERROR_NOT_FOUND,
                     "the index does not have the method %s; add it with 'likeness index --%s %s'",
                     method->choice.name, method->learned ? "model" : "method",
                     method->choice.name);
    if (method && stored && (int)method->kind == stored->kind &&
        method->version != stored->version) {
        lk_set_error(error, LK_ERROR_VERSION,
                     "the index has another version of the method %s; run 'likeness index' to "
                     "recompute it",
                     stored->name);
        return nullptr;
    }
    return stored;
}

static const lk_stored_method *find_method(const lk_view *view, const char *name, lk_error *error)
{
    if (!lk_methods_named(view->methods, name) && has_imported(view) &&
        (!lk_method_find(name, nullptr) || !lk_db_directory(view->db)))
        return lk_methods_find(view->methods, name, error);
    return lk_method_stored(view->methods, name, error);
}

/* The first that the index has for `medium`, or for any if that is 0. One that describes something
 * comes before one that does not, and then a learned one before others. */
static const lk_stored_method *default_method(const lk_view *view, int medium, lk_error *error)
{
    const lk_method *m, *first = nullptr;
    const lk_stored_method *best = nullptr;
    int best_merit = -1;
    for (size_t n = 0; (m = (const lk_method *)lk_method_at(n)); n++) {
        const lk_stored_method *stored = lk_methods_named(view->methods, m->choice.name);
        if (medium && (int)m->kind != medium)
            continue;
        first = first ? first : m;
        if (!stored || stored->kind == LK_KIND_ROW || 2 + m->learned <= best_merit)
            continue;
        int merit = 2 * !lk_method_is_empty(view->db, stored) + m->learned;
        best = merit > best_merit ? stored : best;
        best_merit = MAX(merit, best_merit);
    }
    if (best || (medium && first))
        return best ? best : lk_method_stored(view->methods, first->choice.name, error);
    if (!view->methods->len)
        lk_set_error(error, LK_ERROR_NOT_FOUND, "the index is empty; run 'likeness index FOLDER'");
    return view->methods->len ? view->methods->pdata[0] : nullptr;
}

/* Reads "name" or "weight*name". */
static const char *split_weight(char *text, float *weight, lk_error *error)
{
    char *star = strchr(text, '*'), *end;
    *weight = 1;
    if (!star)
        return g_strstrip(text);
    *star = '\0';
    double number = g_ascii_strtod(g_strstrip(text), &end);
    if (*end || !(number >= 1e-9 && number <= 1e9)) {
        lk_set_error(error, LK_ERROR_USAGE,
                     "'%s' is not a weight; write a positive number, as in 2*moments+gabor", text);
        return nullptr;
    }
    *weight = (float)number;
    return g_strstrip(star + 1);
}

void lk_name_also(char **list, const char *name)
{
    g_autofree char *all = *list ? g_strconcat("+", *list, "+", nullptr) : nullptr;
    g_autofree char *part = g_strconcat("+", name, "+", nullptr);
    if (!name || (all && strstr(all, part)))
        return;
    g_free(*list);
    *list = all ? g_strconcat(all + 1, name, nullptr) : g_strdup(name);
}

static bool add_term(lk_plan *plan, char *text, lk_error *error)
{
    lk_term term = {};
    const char *name = split_weight(text, &term.weight, error);
    const lk_stored_method *method = name ? find_method(plan->view, name, error) : nullptr;
    if (!method)
        return false;
    if (plan->scaling && !(method->traits & LK_VECTOR))
        return lk_fail(error, LK_ERROR_USAGE, "%s gives no vectors to normalize", method->name);
    unsigned traits =
        plan->scaling ? lk_scaled_traits(plan->scaling, method->traits) : method->traits;
    term.metric = lk_metric_find(plan->options.metric ? plan->options.metric : method->metric,
                                 method->name, traits, error);
    if (!term.metric)
        return false;
    term.corpus = lk_corpus_new(plan->view, method);
    term.corpus->scaling = plan->scaling;
    plan->terms[plan->count++] = term;

    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *weighted = g_strconcat(
        g_ascii_formatd(number, sizeof number, "%g", term.weight), "*", method->name, nullptr);
    lk_name_also(&plan->method, term.weight == 1 ? method->name : weighted);
    lk_name_also(&plan->metric, term.metric->choice.name);
    return true;
}

static bool add_terms(lk_plan *plan, int medium, lk_error *error)
{
    const char *methods = plan->options.method;
    const lk_stored_method *usual = methods ? nullptr : default_method(plan->view, medium, error);
    if (!methods && !usual)
        return false;
    g_auto(GStrv) texts = g_strsplit(usual ? usual->name : *methods ? methods : " ", "+", -1);
    if (g_strv_length(texts) > MOST_TERMS)
        return lk_fail(error, LK_ERROR_LIMIT, "at most %d methods can be fused", MOST_TERMS);
    plan->terms = g_new(lk_term, g_strv_length(texts));
    for (char **text = texts; *text; text++)
        if (!add_term(plan, *text, error))
            return false;
    return true;
}

bool lk_plan_may_fuse(const lk_plan *plan, lk_error *error)
{
    if (plan->options.bounded)
        return lk_fail(error, LK_ERROR_USAGE,
                       "only one example and one method give a distance to search within");
    return plan->route == &lk_route_auto || plan->route == &lk_route_scan ||
           lk_fail(error, LK_ERROR_USAGE,
                   "the route %s takes one example and one method; fuse by auto or scan",
                   plan->route->choice.name);
}

bool lk_plan_goes_plainly(const lk_plan *plan, const char *task, lk_error *error)
{
    return plan->route == &lk_route_auto || plan->route == &lk_route_scan ||
           lk_fail(error, LK_ERROR_USAGE, "the route %s cannot %s; go by auto or scan",
                   plan->route->choice.name, task);
}

static bool check_route(const lk_plan *plan, lk_error *error)
{
    if (plan->scaling && !lk_plan_goes_plainly(plan, "normalize", error))
        return false;
    if (plan->count > 1)
        return lk_plan_may_fuse(plan, error);
    return !plan->route->suits || plan->route->suits(plan->terms, error);
}

static lk_plan *plan_new(lk_view *view, const lk_search_options *options, int medium,
                         lk_error *error)
{
    if (!lk_view_ok(view, error) || !check_options(options, error))
        return nullptr;
    g_autoptr(lk_plan) plan = g_new(lk_plan, 1);
    *plan = (lk_plan){.view = view,
                      .options = *options,
                      .route = find_route(options->route, nullptr),
                      .reranker = find_reranker(options->rerank, nullptr),
                      .gallery = lk_gallery_new(view),
                      .siblings = g_ptr_array_new_with_free_func((GDestroyNotify)lk_plan_free),
                      .others = g_ptr_array_new_with_free_func((GDestroyNotify)lk_corpus_free)};
    if (options->normalize)
        plan->scaling = lk_choose(lk_scaling_at, "normalization", options->normalize, nullptr);
    if (plan->scaling && !plan->scaling->apply)
        plan->scaling = nullptr;
    if (!plan->options.limit)
        plan->options.limit = LK_DEFAULT_LIMIT;
    if (!plan->options.shortlist || !plan->reranker->run)
        plan->options.shortlist = plan->reranker->shortlist;
    bool ready =
        add_terms(plan, medium, error) && check_route(plan, error) && lk_view_ok(view, error);
    return ready ? g_steal_pointer(&plan) : nullptr;
}

lk_plan *lk_plan_new(lk_view *view, const lk_search_options *options, lk_error *error)
{
    return plan_new(view, options, 0, error);
}

const lk_plan *lk_plan_for_medium(const lk_plan *plan, int medium, lk_error *error)
{
    LK_HOLD(plan->view);
    for (guint i = 0; i < plan->siblings->len; i++)
        if (((lk_plan *)plan->siblings->pdata[i])->terms->corpus->method->kind == medium)
            return plan->siblings->pdata[i];
    lk_plan *sibling = plan_new(plan->view, &plan->options, medium, error);
    if (sibling)
        g_ptr_array_add(plan->siblings, sibling);
    return sibling;
}

void lk_plan_free(lk_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->count; i++)
        lk_corpus_free(plan->terms[i].corpus);
    g_ptr_array_unref(plan->others);
    g_ptr_array_unref(plan->siblings);
    lk_gallery_free(plan->gallery);
    g_free(plan->terms);
    g_free(plan->method);
    g_free(plan->metric);
    g_free(plan);
}

lk_corpus *lk_plan_corpus(const lk_plan *plan, const char *method, lk_error *error)
{
    const lk_stored_method *stored = find_method(plan->view, method, error);
    if (!stored)
        return nullptr;
    for (size_t i = 0; i < plan->count && !plan->scaling; i++)
        if (plan->terms[i].corpus->method == stored)
            return plan->terms[i].corpus;
    LK_HOLD(plan->view);
    for (guint i = 0; i < plan->others->len; i++)
        if (((lk_corpus *)plan->others->pdata[i])->method == stored)
            return plan->others->pdata[i];
    lk_corpus *corpus = lk_corpus_new(plan->view, stored);
    g_ptr_array_add(plan->others, corpus);
    return corpus;
}

lk_view *lk_plan_view(const lk_index *index, const lk_search_options *options, lk_error *error)
{
    lk_db *db = check_options(options, error) ? lk_index_snapshot(index, error) : nullptr;
    return db ? lk_view_new(db, options, index) : nullptr;
}
