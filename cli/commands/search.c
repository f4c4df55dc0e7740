#include "advice.h"
#include "alpha.h"
#include "answers.h"
#include "clues.h"
#include "command.h"
#include "feature_files.h"
#include "filter_options.h"
#include "name_list.h"
#include "output.h"
#include "route_options.h"
#include "update.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static struct {
    lk_search_options search;
    const char *queries, *vectors, *thumbnails;
    GPtrArray *features;
    const GArray *clues;
} settings = {.search.within = NAN, .thumbnails = "auto"};

static const lk_option options[] = {
    LK_CLUE_OPTIONS,
    {"limit", 'k', "N", "how many results (default: 20)", .count = &settings.search.limit},
    {"within", 0, "DISTANCE", "only results at most this far away",
     .number = &settings.search.within},
    {"in", 0, "DIR", "only files in this folder, which is indexed first if it is new",
     .text = &settings.search.folder},
    LK_FILTER_OPTIONS,
    {"queries", 0, "FILE", "search for each path in FILE, one a line; - is standard input",
     .text = &settings.queries},
    {"vectors", 0, "FILE", "search for each row of a file of vectors", .text = &settings.vectors},
    {"features", 0, "FILE", "search this file of vectors, by a row's name, instead of the index",
     .list = &settings.features},
    {"method", 'm', "METHOD", "what to compare (default: dinov2 or clip if indexed, else look)",
     .text = &settings.search.method, .topic = &(const lk_topic){LK_METHODS}},
    {"metric", 0, "METRIC", "how to measure distance (default: the method's own)",
     .text = &settings.search.metric, .topic = &(const lk_topic){LK_METRICS}},
    {"normalize", 0, "HOW", "rescale vectors first (default: not at all)",
     .text = &settings.search.normalize, .topic = &(const lk_topic){LK_NORMALIZATIONS}},
    {"via", 0, "ROUTE", "how to find the nearest (default: auto)", .text = &settings.search.route,
     .topic = &(const lk_topic){LK_ROUTES}},
    {"literal", 0, nullptr, "match --text only as words, even if the index has a CLIP model",
     .flag = &settings.search.literal},
    {"rerank", 0, "HOW", "reorder the best results by a closer look (default: none)",
     .text = &settings.search.rerank, .topic = &(const lk_topic){LK_RERANKERS}},
    {"shortlist", 0, "N", "how many results it reorders", .count = &settings.search.shortlist},
    LK_ALPHA_OPTION,
    LK_ROUTE_OPTIONS,
    LK_THUMBNAILS_OPTION(&settings.thumbnails),
    {},
};

static const lk_example examples[] = {
    {"likeness search beach.jpg", "images like this one"},
    {"likeness search beach.jpg --in ~/Pictures", "the same in one folder, indexed if need be"},
    {"likeness search a.jpg^2 b.jpg --not c.jpg", "like a, a little like b, and unlike c"},
    {"likeness search street.jpg --box 120,80,300,200", "where else this part of it appears"},
    {"likeness search --text 'red bus' --after 2019",
     "by words in captions, names, pages and tags"},
    {"likeness search brick.jpg --method gabor -k 5", "the five nearest in texture"},
    {"likeness search beach.jpg -0 | xargs -0 cp -t picks", "copy the results to a folder"},
    {"likeness search --queries list.txt --json", "many searches at once, a line of JSON each"},
    {"likeness search --features color.txt 005", "the rows of a file nearest its row 005"},
    {},
};

typedef struct {
    lk_answer_printer *printer;
    GPtrArray *files;
    GArray *lines;
    size_t failed;
} batch;

static bool on_answer(size_t n, const lk_results *results, const lk_error *failure, void *context)
{
    batch *list = context;
    if (results) {
        lk_print_answer(list->printer, results);
    } else {
        g_autofree char *query = g_canonicalize_filename(list->files->pdata[n], nullptr);
        lk_print_no_answer(list->printer, query, failure);
        lk_complain("%s:%zu: %s", lk_name_list_title(settings.queries),
                    g_array_index(list->lines, size_t, n), failure->message);
        list->failed++;
    }
    return !lk_output_lost();
}

/* Indexing may take minutes, so a search for nothing first looks for mistyped options. */
static bool index_if_new(lk_index *index, const char *folder, lk_error *error)
{
    if (!folder || lk_covers(index, folder))
        return true;
    if (!lk_search_many(index, nullptr, 0, &settings.search, on_answer, nullptr, error) &&
        error->status == LK_ERROR_USAGE)
        return false;
    if (access(folder, F_OK) != 0)
        return lk_fail(error, LK_ERROR_IO, "cannot search in %s: %s", folder, g_strerror(errno));
    return lk_index_first(index, (const char *[]){folder, nullptr}, error);
}

static bool search_one(lk_answer_printer *printer, lk_error *error)
{
    if (!index_if_new(printer->index, settings.search.folder, error))
        return false;
    lk_query query = lk_query_of(settings.clues);
    lk_results *results = lk_search(printer->index, &query, &settings.search, error);
    if (!results)
        return settings.features ? false : lk_advise_on_failure(&query, error);
    lk_print_answer(printer, results);
    if (!settings.features)
        lk_advise_on_results(results, &settings.search);
    lk_results_free(results);
    return true;
}

static bool search_list(lk_answer_printer *printer, lk_error *error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(size_t));
    if (!lk_read_name_list(settings.queries, files, lines, error) ||
        !index_if_new(printer->index, settings.search.folder, error))
        return false;
    g_autofree lk_query *queries = g_new0(lk_query, files->len);
    for (size_t n = 0; n < files->len; n++) {
        queries[n] = lk_query_of(settings.clues);
        queries[n].example = files->pdata[n];
    }
    batch list = {.printer = printer, .files = files, .lines = lines};
    if (!lk_search_many(printer->index, queries, files->len, &settings.search, on_answer, &list,
                        error))
        return lk_output_lost();
    return list.failed < files->len ||
           lk_fail(error, LK_ERROR_INPUT, "no query in %s could be answered",
                   lk_name_list_title(settings.queries));
}

typedef struct {
    lk_answer_printer *printer;
    const lk_vectors *vectors;
    lk_error failure;
} rows;

/* What is wrong with one row, such as its length, is most likely wrong with all. */
static bool on_row_answer(size_t n, const lk_results *results, const lk_error *failure,
                          void *context)
{
    rows *file = context;
    if (!results)
        return lk_fail(&file->failure, failure->status, "%s: row %s: %s", settings.vectors,
                       file->vectors->names[n], failure->message);
    lk_print_answer(file->printer, results);
    return !lk_output_lost();
}

static bool search_vectors(lk_answer_printer *printer, lk_error *error)
{
    lk_vectors *vectors = lk_read_vectors(settings.vectors, error);
    if (!vectors)
        return false;
    g_autofree lk_clue *clues = g_new(lk_clue, vectors->count);
    g_autofree lk_query *queries = g_new(lk_query, vectors->count);
    for (size_t n = 0; n < vectors->count; n++) {
        queries[n] = (lk_query){.clues = &clues[n], .clue_count = 1};
        clues[n] = (lk_clue){.text = vectors->names[n],
                             .vector = vectors->values + n * vectors->dimensions,
                             .dimensions = vectors->dimensions};
    }
    rows file = {.printer = printer, .vectors = vectors};
    bool done = lk_search_many(printer->index, queries, vectors->count, &settings.search,
                               on_row_answer, &file, error);
    lk_vectors_free(vectors);
    if (file.failure.status)
        *error = file.failure;
    return done || lk_output_lost();
}

static bool search(const lk_invocation *call, lk_error *error)
{
    lk_answer_printer printer = {.index = call->index,
                                 .batch = settings.queries || settings.vectors};
    if (!lk_choose_graphics(settings.thumbnails, &printer.graphics, error))
        return false;
    bool done = settings.vectors   ? search_vectors(&printer, error)
                : settings.queries ? search_list(&printer, error)
                                   : search_one(&printer, error);
    if (done && !settings.features && !settings.search.folder)
        lk_tell_if_unfinished(call->index);
    return done;
}

static bool run(const lk_invocation *call, lk_error *error)
{
    g_autoptr(GArray) clues = lk_gather_clues(call->operands, error);
    if (!clues)
        return false;
    settings.clues = clues;
    if ((settings.queries && call->count) || (settings.vectors && (settings.queries || clues->len)))
        return lk_refuse(error, "search takes a FILE or --queries or --vectors, not both");
    bool filtered = lk_take_filter_options(&settings.search);
    if (!clues->len && !filtered && !settings.queries && !settings.vectors)
        return lk_refuse(error, "search needs a clue, as in 'likeness search photo.jpg'");
    if (settings.features && filtered)
        return lk_refuse(
            error, "--in and other filters search the index, so they cannot go with --features");
    if (settings.features && settings.features->len > 1 && !settings.search.method)
        return lk_refuse(error,
                         "say how to use several feature files, as in --method color+texture");
    settings.search.bounded = !isnan(settings.search.within);
    return lk_take_route_options(&settings.search, error) &&
           lk_take_alpha(&settings.search, error) &&
           lk_run_on_features(settings.features, call, search, error);
}

const lk_command lk_search_command = {
    .name = "search",
    .summary = "find the images most like an example",
    .operands = "[FILE...]",
    .description = "Lists the indexed images that best fit all the clues. A FILE is an example: it "
                   "need not be in the index, and is left out of its own results. Any clue may "
                   "end in a weight, as in beach.jpg^2. A terminal gets a table and "
                   "thumbnails; a pipe gets one path a line. Filters alone list, newest first.",
    .options = options,
    .examples = examples,
    .run = run,
};
