#include "command.h"
#include "json.h"
#include "output.h"

static struct {
    const char *method, *output;
} settings;

static const lk_option options[] = {
    {"method", 'm', "METHOD", "whose vectors to write", .text = &settings.method},
    {"output", 'o', "FILE", "where: .npy, .fvecs, .csv, .tsv, or any other name for text",
     .text = &settings.output},
    {},
};

static const lk_example examples[] = {
    {"likeness export --method moments --output color.txt", "a method's vectors, a line an image"},
    {"likeness export -m moments -o color.npy", "for NumPy, with the names in color.npy.names"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    if (!settings.method || !settings.output)
        return lk_refuse(error, "export needs --method METHOD and --output FILE");
    bool piped = g_str_equal(settings.output, "-");
    if (piped && lk_common.json)
        return lk_refuse(error, "standard output can take the vectors or --json, not both");
    size_t rows;
    if (!lk_export(call->index, settings.method, piped ? "/dev/stdout" : settings.output, &rows,
                   error))
        return false;
    if (lk_common.json) {
        lk_json *json = lk_json_start();
        lk_json_count(json, "rows", rows);
        lk_json_finish(json);
    } else if (!piped) {
        lk_remark("wrote %zu row%s to %s", rows, lk_plural(rows), settings.output);
    }
    return true;
}

const lk_command lk_export_command = {
    .name = "export",
    .summary = "write a method's vectors to a file",
    .description = "Writes a row for each name, so that import reads back the same names and "
                   "values. An --output of - is standard output.",
    .options = options,
    .examples = examples,
    .run = run,
};
