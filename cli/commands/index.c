#include "command.h"
#include "json.h"
#include "output.h"
#include "update.h"

static struct {
    GPtrArray *methods, *kinds, *models, *excludes;
    const char *precision;
    const char *shard;
    bool prune;
} settings;

static const lk_option options[] = {
    {"method", 'm', "A,B",
     "compute these methods, besides any that the index has, or 'all' (default: as last time, "
     "at first all)",
     .list = &settings.methods, .topic = &(const lk_topic){LK_METHODS}},
    {"model", 0, "NAME",
     "add a learned method: dinov2, clip, a folder, or OWNER/NAME[@REVISION] on Hugging Face; "
     "downloads it if need be; repeatable, and remembered",
     .list = &settings.models},
    {"precision", 0, "TYPE", "the coarsest numbers that --model may run in (default: int8)",
     .text = &settings.precision, .topic = &(const lk_topic){LK_PRECISIONS}},
    {"kind", 0, "A,B",
     "take in only these kinds of file, or 'all' (default: as last time, at first all)",
     .list = &settings.kinds, .topic = &(const lk_topic){LK_KINDS}},
    {"exclude", 0, "GLOB",
     "leave out matching files and folders; repeatable, and remembered with the folder until "
     "given again ('' for none)",
     .list = &settings.excludes},
    {"prune", 0, nullptr, "forget the files that are gone, except on a drive that is away",
     .flag = &settings.prune},
    {"shard", 0, "I/N",
     "index only share I of N, for 'likeness merge' to join; remembered with the folder",
     .text = &settings.shard},
    {},
};

static const lk_example examples[] = {
    {"likeness index ~/Pictures", "add a folder, or refresh it"},
    {"likeness index", "refresh every folder in the index"},
    {"likeness index --model dinov2", "search by what is in the pictures from now on"},
    {"likeness index ~/Pictures --exclude '*.png' --exclude drafts", "leave some of it out"},
    {"find . -name '*.jpg' -print0 | likeness index -0 -", "add the files in a list"},
    {},
};

static void print_json(const lk_update_report *report)
{
    lk_json *json = lk_json_start();
    lk_json_report(json, report);
    lk_json_finish(json);
}

static void print_text(const lk_update_report *report)
{
    lk_tell_notes(report);
    g_autofree char *summary = lk_summarise_update(report);
    if (!lk_common.quiet)
        lk_print("%s\n", summary);
}

/* An empty glob is how the command line says "none", which the library calls an empty list. */
static const char *const *globs_in(GPtrArray *excludes)
{
    for (guint n = 0; g_ptr_array_find_with_equal_func(excludes, "", g_str_equal, &n);)
        g_ptr_array_remove_index(excludes, n);
    return (const char *const *)excludes->pdata;
}

static bool parse_shard(const char *text, lk_update_options *update, lk_error *error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 shard, shards;
    if (!parts[1] ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 0, G_MAXSIZE, &shard, nullptr) ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 1, G_MAXSIZE, &shards, nullptr))
        return lk_refuse(error, "--shard takes I/N, as in 2/16, not '%s'", text);
    update->shard = shard;
    update->shards = shards;
    return true;
}

static bool run(const lk_invocation *call, lk_error *error)
{
    g_autofree char *methods =
        settings.methods ? g_strjoinv(",", (char **)settings.methods->pdata) : nullptr;
    g_autofree char *kinds =
        settings.kinds ? g_strjoinv(",", (char **)settings.kinds->pdata) : nullptr;
    lk_update_options update = {
        .paths = call->count ? call->operands : nullptr,
        .methods = methods,
        .kinds = kinds,
        .models = settings.models ? (const char *const *)settings.models->pdata : nullptr,
        .precision = settings.precision,
        .excludes = settings.excludes ? globs_in(settings.excludes) : nullptr,
        .prune = settings.prune,
    };
    if (settings.shard && !parse_shard(settings.shard, &update, error))
        return false;
    g_autoptr(lk_update_report) report = lk_update_in_view(call->index, update, error);
    if (!report)
        return false;
    (lk_common.json ? print_json : print_text)(report);
    return true;
}

const lk_command lk_index_command = {
    .name = "index",
    .summary = "add folders to the index, or refresh them",
    .operands = "[PATH...]",
    .description = "Adds folders or files to the index, or refreshes them; with no PATH, refreshes "
                   "all that it knows. Only new and changed files are read, and none is ever "
                   "changed. A PATH of - reads a list from standard input. Ctrl-C keeps the work "
                   "done so far.",
    .options = options,
    .examples = examples,
    .run = run,
};
