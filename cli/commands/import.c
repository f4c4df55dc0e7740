#include "command.h"
#include "json.h"
#include "output.h"
#include "terminal/text.h"
#include "watch.h"

static lk_import_options settings;

static const lk_option options[] = {
    {"as", 0, "METHOD", "what to call the vectors (default: the file's stem)",
     .text = &settings.method},
    {"append", 0, nullptr, "add to the method's rows instead of replacing them",
     .flag = &settings.append},
    {"attach", 0, nullptr, "the names stand for indexed files, as 005 may for photos/005.jpg",
     .flag = &settings.attach},
    {},
};

static const lk_example examples[] = {
    {"likeness import vectors.npy --as mine", "keep vectors made elsewhere, to search and score"},
    {"likeness import color.txt --attach", "give the indexed photos another method, called color"},
    {},
};

static void print_json(const lk_import_report *report)
{
    lk_json *json = lk_json_start();
    lk_json_text(json, "method", report->method);
    lk_json_count(json, "rows", report->rows);
    lk_json_count(json, "dimensions", report->dimensions);
    lk_json_count(json, "attached", report->attached);
    lk_json_count(json, "replaced", report->replaced);
    lk_json_finish(json);
}

static void print_summary(const lk_import_report *report)
{
    g_autofree char *method = lk_escape(report->method);
    lk_print("%zu row%s of %zu value%s imported as %s", report->rows, lk_plural(report->rows),
             report->dimensions, lk_plural(report->dimensions), method);
    if (report->attached)
        lk_print(", %zu of them for indexed files", report->attached);
    if (report->replaced)
        lk_print(", in place of the %zu it had", report->replaced);
    lk_print("\n");
}

static bool run(const lk_invocation *call, lk_error *error)
{
    if (call->count != 1)
        return lk_refuse(error, "import takes one file, as in 'likeness import v.npy --as mine'");
    lk_progress_bar bar = lk_watch_begin();
    settings.file = call->operands[0];
    settings.progress = lk_watch_progress;
    settings.context = &bar;
    lk_import_report report;
    bool done = lk_import(call->index, &settings, &report, error);
    lk_watch_end(&bar);
    if (done && lk_common.json)
        print_json(&report);
    else if (done && !lk_common.quiet)
        print_summary(&report);
    return done;
}

const lk_command lk_import_command = {
    .name = "import",
    .summary = "add vectors made elsewhere, as a method",
    .operands = "FILE",
    .description =
        "Reads .npy, .fvecs, .csv, .tsv, or text with a name and then the values on each "
        "line. Rows with no names are numbered from 0. A failed import changes nothing.",
    .options = options,
    .examples = examples,
    .run = run,
};
