/* lk_evaluate. All that can be wrong with the options is found before the first query is run. */
#include "base/arena.h"
#include "eval/graphs.h"
#include "eval/lists.h"
#include "eval/measures.h"
#include "eval/report.h"
#include "eval/significance.h"
#include "eval/trec.h"
#include "eval/trial.h"
#include "store/index.h"

#include <math.h>

static bool check_options(const lk_eval_options *options, lk_error *error)
{
    if ((options->truth != nullptr) + options->truth_folders + (options->qrels != nullptr) != 1)
        return lk_fail(error, LK_ERROR_USAGE,
                       "give the ground truth in one way: --truth FILE, --truth-folders or "
                       "--qrels FILE");
    if ((options->vectors || options->clues) && !options->qrels)
        return lk_fail(error, LK_ERROR_USAGE, "query %s need --qrels to say what they match",
                       options->clues ? "clues" : "vectors");
    if (options->clues && (options->vectors || options->keep_query))
        return lk_fail(error, LK_ERROR_USAGE,
                       "--clues goes with neither --vectors nor --keep-query");
    lk_page_format format;
    return (!options->plot || lk_page_format_of(options->plot, &format, error)) &&
           ((!options->plot && !options->report) || lk_pen_ready(error));
}

static bool set_scores(lk_study *study, lk_error *error)
{
    lk_evaluation *result = study->result;
    g_autoptr(GArray) depths =
        lk_parse_depths(study->options->depths, study->options->search.limit, error);
    if (!depths)
        return false;
    result->depths = lk_arena_keep(result, g_array_steal(depths, &result->depth_count));
    lk_measure *measures = lk_arena_keep(result, g_new(lk_measure, LK_MEASURE_COUNT));
    for (size_t n = 0; n < LK_MEASURE_COUNT; n++)
        measures[n] = lk_measure_at(n);
    result->measures = measures;
    result->measure_count = LK_MEASURE_COUNT;
    study->labels = lk_parse_labels(study->options->labels, error);
    return study->labels != nullptr;
}

static GArray *list_combinations(const lk_study *study, lk_error *error)
{
    lk_search_options lists = study->options->search;
    g_autoptr(GString) all = g_string_new(nullptr);
    for (guint i = 0; i < study->view->methods->len; i++)
        g_string_append_printf(all, "%s%s", i ? "," : "",
                               ((lk_stored_method *)study->view->methods->pdata[i])->name);
    if (!lists.method && study->index->features)
        lists.method = all->str;
    return lk_combine(&lists, study->result, error);
}

/* What a person would call a term: a feature file by its name. */
static char *term_title(const lk_study *study, const lk_term *term)
{
    guint n;
    g_ptr_array_find(study->view->methods, term->corpus->method, &n);
    return study->index->features ? g_path_get_basename(study->index->features[n])
                                  : g_strdup(term->corpus->method->name);
}

/* Names a trial by its method and metric, and by whatever else was chosen. */
static void name_trial(const lk_study *study, const lk_plan *plan, lk_trial *trial,
                       lk_record *record)
{
    g_autofree char *method =
        plan->count == 1 ? term_title(study, plan->terms) : g_strdup(plan->method);
    g_autoptr(GString) metric = g_string_new(plan->metric);
    if (metric->str[0] == 'l' && !strchr(metric->str, '+'))
        metric->str[0] = 'L'; /* L1, L2, Linf */
    GString *title = g_string_new(nullptr), *tag = g_string_new(nullptr);
    g_string_printf(title, "%s and %s", method, metric->str);
    g_string_printf(tag, "%s-%s", plan->method, plan->metric);
    const char *extras[] = {plan->scaling ? plan->scaling->choice.name : nullptr,
                            plan->options.route ? plan->route->choice.name : nullptr,
                            plan->reranker->run ? plan->reranker->choice.name : nullptr};
    for (size_t n = 0; n < G_N_ELEMENTS(extras); n++)
        if (extras[n]) {
            g_string_append_printf(title, ", %s", extras[n]);
            g_string_append_printf(tag, "-%s", extras[n]);
        }
    g_strdelimit(g_strdelimit(tag->str, "*", 'x'), "/ \t\n", '_');
    record->tag = g_string_free(tag, FALSE);
    *trial = (lk_trial){.method = lk_arena_copy(study->result, plan->method),
                        .metric = lk_arena_copy(study->result, plan->metric),
                        .normalize = extras[0],
                        .rerank = extras[2],
                        .route = plan->route->choice.name,
                        .title = lk_arena_keep(study->result, g_string_free(title, FALSE)),
                        .p_value = NAN};
}

/* Checks a combination and names its trial. The first one's method decides the collection. */
static bool admit(lk_study *study, const lk_search_options *options, lk_trial *trials, size_t n,
                  lk_error *error)
{
    g_autoptr(lk_plan) plan = lk_plan_new(study->view, options, error);
    if (!plan)
        return false;
    if (!study->roster)
        study->roster =
            lk_roster_load(study->view->db, plan->terms->corpus->method, &study->view->filter);
    if (!study->roster->count)
        return lk_view_ok(study->view, error) &&
               lk_fail(error, LK_ERROR_NOT_FOUND, "the index has nothing to evaluate %s on%s",
                       plan->method, options->folder ? " in that folder" : "");
    name_trial(study, plan, &trials[n], &study->records[n]);
    for (size_t earlier = 0; earlier < n; earlier++)
        if (g_str_equal(study->records[earlier].tag, study->records[n].tag))
            return lk_fail(error, LK_ERROR_USAGE, "%s is listed twice", trials[n].title);
    g_auto(lk_court) court = {};
    return lk_court_open(&court, study, plan, error);
}

static bool load_truth(lk_study *study, lk_error *error)
{
    study->truth = lk_truth_load(study->roster, study->options, error);
    if (!study->truth)
        return false;
    study->result->items = study->roster->count;
    study->result->unmatched = study->truth->unmatched;
    g_autoptr(GHashTable) concepts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint n = 0; study->truth->by_concept && n < study->truth->groups->len; n++)
        g_hash_table_add(concepts, ((lk_group *)study->truth->groups->pdata[n])->name);
    g_autoptr(GList) labelled = g_hash_table_get_keys(study->labels);
    for (const GList *name = labelled; name; name = name->next)
        if (!g_hash_table_contains(concepts, name->data))
            return lk_fail(error, LK_ERROR_USAGE, "the ground truth has no concept '%s' to label",
                           (const char *)name->data);
    return true;
}

static bool run_trial(lk_study *study, lk_search_options options, lk_trial *trial, size_t n,
                      lk_error *error)
{
    size_t count = study->roster->count;
    options.limit = options.limit ? MIN(options.limit, count) + study->truth->most_ignored : count;
    lk_record *record = &study->records[n];
    const char *run = study->options->run,
               *tag = study->result->trial_count > 1 ? record->tag : nullptr;
    if (run && !(run = lk_study_output(study, run, tag, error)))
        return false;
    g_autoptr(lk_plan) plan = lk_plan_new(study->view, &options, error);
    g_auto(lk_court) court = {};
    if (!plan || !lk_court_open(&court, study, plan, error) ||
        !lk_trial_run(study, &court, run, trial, record, error))
        return false;
    if (n > 0)
        trial->p_value = lk_randomisation_test(
            record->average_precisions, study->records->average_precisions, trial->overall.queries);
    return true;
}

static bool run_trials(lk_study *study, const GArray *combinations, lk_error *error)
{
    const lk_search_options *options = (const void *)combinations->data;
    size_t count = study->result->trial_count = combinations->len;
    lk_trial *trials = lk_arena_keep(study->result, g_new0(lk_trial, count));
    study->result->trials = trials;
    study->records = g_new0(lk_record, count);
    study->record_count = count;
    for (size_t n = 0; n < count; n++)
        if (!admit(study, &options[n], trials, n, error))
            return false;
    if (!lk_study_check_outputs(study, error) || !load_truth(study, error))
        return false;
    lk_meter_start(&study->meter, "evaluating", count * study->truth->questions->len);
    for (size_t n = 0; n < count; n++)
        if (!run_trial(study, options[n], &trials[n], n, error))
            return false;
    return true;
}

static bool write_outputs(lk_study *study, lk_error *error)
{
    const lk_eval_options *options = study->options;
    const char *path;
    return (!options->saved_qrels ||
            ((path = lk_study_output(study, options->saved_qrels, nullptr, error)) &&
             lk_write_qrels(study->truth, options->keep_query, path, error))) &&
           (!options->plot || lk_write_graphs(study, error)) &&
           (!options->report || lk_write_report(study, error));
}

static bool conduct(lk_study *study, lk_error *error)
{
    if (!check_options(study->options, error) || !set_scores(study, error))
        return false;
    lk_db *db = lk_index_snapshot(study->index, error);
    if (!db)
        return false;
    study->view = lk_view_new(db, &study->options->search, study->index);
    g_autoptr(GArray) combinations = list_combinations(study, error);
    return combinations && run_trials(study, combinations, error) && write_outputs(study, error);
}

lk_evaluation *lk_evaluate(lk_index *index, const lk_eval_options *options, lk_error *error)
{
    options = options ? options : &(const lk_eval_options){};
    g_auto(lk_study) study = lk_study_start(index, options);
    if (!conduct(&study, error))
        return nullptr;
    g_ptr_array_add(study.written, nullptr);
    study.result->files = lk_arena_keep(study.result, g_ptr_array_steal(study.written, nullptr));
    return g_steal_pointer(&study.result);
}

void lk_evaluation_free(lk_evaluation *evaluation)
{
    lk_arena_free(evaluation);
}
