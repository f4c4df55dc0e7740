#include "command.h"
#include "json.h"
#include "output.h"

static const char *method;

static const lk_option options[] = {
    {"method", 'm', "METHOD", "forget this model or these imported vectors instead of files",
     .text = &method},
    {},
};

static const lk_example examples[] = {
    {"likeness remove ~/Pictures/old", "forget a folder, leaving its files as they are"},
    {"likeness remove /media/card", "forget a drive that will not come back"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    if (method && call->count)
        return lk_refuse(error, "remove takes paths or --method, not both");
    if (!method && !call->count)
        return lk_refuse(error, "remove needs a folder or file; 'likeness info' lists the folders");
    size_t removed = 0;
    if (method ? !lk_remove_method(call->index, method, &removed, error)
               : !lk_remove(call->index, call->operands, &removed, error))
        return false;
    if (lk_common.json) {
        lk_json *json = lk_json_start();
        lk_json_count(json, "removed", removed);
        lk_json_finish(json);
    } else if (!lk_common.quiet) {
        lk_print("%zu %s%s removed from the index\n", removed, method ? "row" : "file",
                 lk_plural(removed));
    }
    return true;
}

const lk_command lk_remove_command = {
    .name = "remove",
    .summary = "make the index forget folders or files",
    .operands = "PATH...",
    .description = "Forgets everything at or below each PATH. The files themselves are not "
                   "touched. What lies inside a folder that stays indexed comes back at the next "
                   "refresh; 'index --exclude' keeps it out. A PATH of - reads a list from "
                   "standard input.",
    .options = options,
    .examples = examples,
    .run = run,
};
