#include "command.h"
#include "json.h"
#include "output.h"
#include "watch.h"

static lk_merge_options settings;

static const lk_option options[] = {
    {"partial", 0, nullptr, "go on though shards are missing; a later merge can add them",
     .flag = &settings.partial},
    {},
};

static const lk_example examples[] = {
    {"likeness merge shards/* --index whole", "join the shards that 'index --shard' made"},
    {"likeness merge /media/laptop-index", "add another index, with its tags, to your own"},
    {},
};

static void print_json(const lk_merge_report *report)
{
    lk_json *json = lk_json_start();
    lk_json_count(json, "indexes", report->indexes);
    lk_json_count(json, "items", report->items);
    lk_json_count(json, "files", report->files);
    lk_json_count(json, "missing_shards", report->missing_shards);
    lk_json_finish(json);
}

static void print_summary(const lk_merge_report *report)
{
    lk_print("%zu index%s merged: %zu new item%s, %zu new or changed file%s", report->indexes,
             report->indexes == 1 ? "" : "es", report->items, lk_plural(report->items),
             report->files, lk_plural(report->files));
    if (report->missing_shards)
        lk_print("; %zu shard%s still missing", report->missing_shards,
                 lk_plural(report->missing_shards));
    lk_print("\n");
}

static bool run(const lk_invocation *call, lk_error *error)
{
    lk_progress_bar bar = lk_watch_begin();
    settings.sources = call->operands;
    settings.progress = lk_watch_progress;
    settings.context = &bar;
    lk_merge_report report;
    bool done = lk_merge(call->index, &settings, &report, error);
    lk_watch_end(&bar);
    if (done && lk_common.json)
        print_json(&report);
    else if (done && !lk_common.quiet)
        print_summary(&report);
    return done;
}

const lk_command lk_merge_command = {
    .name = "merge",
    .summary = "add the contents of other indexes",
    .operands = "INDEX...",
    .description =
        "Adds all that is in each INDEX folder to this index: files, imported rows, tags "
        "and dismissals. Those indexes are only read, and no photo is opened. It is "
        "safe to repeat, which also carries on after an interruption.",
    .options = options,
    .examples = examples,
    .run = run,
};
