#include "alpha.h"
#include "command.h"
#include "feature_files.h"
#include "output.h"
#include "route_options.h"
#include "scores.h"
#include "watch.h"

static struct {
    lk_eval_options eval;
    GPtrArray *features;
    bool csv;
} settings;

static const lk_option options[] = {
    {"truth", 0, "FILE", "ground truth as 'concept name' lines", .text = &settings.eval.truth},
    {"truth-folders", 0, nullptr, "an image's concept is the name of its folder",
     .flag = &settings.eval.truth_folders},
    {"qrels", 0, "FILE", "ground truth as TREC's 'query 0 name grade' lines",
     .text = &settings.eval.qrels},
    {"vectors", 0, "FILE", "the vectors of the queries that --qrels names",
     .text = &settings.eval.vectors},
    {"clues", 0, "FILE", "the queries that --qrels names, as lines like '7 text red bus'",
     .text = &settings.eval.clues},
    {"literal", 0, nullptr, "match their text only as words, even if the index has a CLIP model",
     .flag = &settings.eval.search.literal},
    {"labels", 0, "LIST", "what to call the concepts, as in 1000=rushmore,2000=pyramids",
     .text = &settings.eval.labels},
    {"features", 0, "FILE", "score this file of vectors instead of the index; may be repeated",
     .list = &settings.features},
    {"in", 0, "DIR", "only the indexed files in this folder", .text = &settings.eval.search.folder},
    {"method", 'm', "LIST", "methods or fusions (default: as for search, or each feature file)",
     .text = &settings.eval.search.method, .topic = &(const lk_topic){LK_METHODS}},
    {"metric", 0, "LIST", "metrics (default: the method's own, which for a file is l1)",
     .text = &settings.eval.search.metric, .topic = &(const lk_topic){LK_METRICS}},
    {"normalize", 0, "LIST", "ways to rescale vectors first (default: none)",
     .text = &settings.eval.search.normalize, .topic = &(const lk_topic){LK_NORMALIZATIONS}},
    {"rerank", 0, "LIST", "re-rankers (default: none)", .text = &settings.eval.search.rerank,
     .topic = &(const lk_topic){LK_RERANKERS}},
    {"shortlist", 0, "N", "how many results they reorder",
     .count = &settings.eval.search.shortlist},
    {"via", 0, "LIST", "routes (default: auto)", .text = &settings.eval.search.route,
     .topic = &(const lk_topic){LK_ROUTES}},
    LK_ALPHA_OPTION,
    LK_ROUTE_OPTIONS,
    {"limit", 'k', "N", "score the first N results only (default: all)",
     .count = &settings.eval.search.limit},
    {"depths", 0, "LIST", "where to take precision and recall (default: 1,2,5,10,25,50,100)",
     .text = &settings.eval.depths},
    {"keep-query", 0, nullptr, "count a query among its own results",
     .flag = &settings.eval.keep_query},
    {"plot", 0, "FILE", "draw graphs as .svg, .png or .pdf, in this file and others named after it",
     .text = &settings.eval.plot},
    {"report", 0, "FILE", "write one HTML page with tables, graphs and the best and worst queries",
     .text = &settings.eval.report},
    {"run", 0, "FILE", "write the rankings as a TREC run", .text = &settings.eval.run},
    {"save-qrels", 0, "FILE", "write the ground truth as qrels to go with the run",
     .text = &settings.eval.saved_qrels},
    {"csv", 0, nullptr, "print the figures as CSV", .flag = &settings.csv},
    {},
};

static const lk_example examples[] = {
    {"likeness eval --truth-folders", "score the index, each folder being a concept"},
    {"likeness eval --features color.txt --truth truth.txt --plot pr.svg",
     "score a feature file and draw its graphs"},
    {"likeness eval --qrels qrels.txt --metric l1,l2 --report out.html", "compare two metrics"},
    {},
};

static void tell_notes(const lk_evaluation *evaluation)
{
    size_t unmatched = evaluation->unmatched;
    if (unmatched)
        lk_remark("%zu %s no other match, and %s left out", unmatched,
                  unmatched == 1 ? "query has" : "queries have", unmatched == 1 ? "is" : "are");
    for (const char *const *file = evaluation->files; *file; file++)
        lk_remark("wrote %s", *file);
}

static bool evaluate(const lk_invocation *call, lk_error *error)
{
    lk_progress_bar bar = lk_watch_begin();
    settings.eval.progress = lk_watch_progress;
    settings.eval.context = &bar;
    lk_evaluation *evaluation = lk_evaluate(call->index, &settings.eval, error);
    lk_watch_end(&bar);
    if (!evaluation)
        return false;
    if (lk_common.json)
        lk_print_score_json(evaluation);
    else if (settings.csv)
        lk_print_score_csv(evaluation);
    else
        lk_print_score_tables(evaluation);
    tell_notes(evaluation);
    lk_evaluation_free(evaluation);
    return true;
}

static bool run(const lk_invocation *call, lk_error *error)
{
    if (settings.csv && lk_common.json)
        return lk_refuse(error, "eval prints --csv or --json, not both");
    return lk_take_route_options(&settings.eval.search, error) &&
           lk_take_alpha(&settings.eval.search, error) &&
           lk_run_on_features(settings.features, call, evaluate, error);
}

const lk_command lk_eval_command = {
    .name = "eval",
    .summary = "score searches against ground truth",
    .description = "Searches for every query of the ground truth, and gives mean precision and "
                   "recall at each depth, mAP and other measures, for each concept and overall. "
                   "Each LIST is divided by commas, or repeats its option. Every combination is "
                   "run, and tested against the first.",
    .options = options,
    .examples = examples,
    .run = run,
};
