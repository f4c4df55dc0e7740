#include "command.h"
#include "json.h"
#include "output.h"
#include "tag_list.h"

static const char *user;

static const lk_option options[] = {
    {"user", 0, "NAME", "whose tags to add, import or remove (default: you; to remove, everyone)",
     .text = &user},
    {},
};

static const lk_example examples[] = {
    {"likeness tag add holiday beach.jpg dunes.jpg", "tag two files"},
    {"likeness search --text boat | likeness tag add boats -", "tag the results of a search"},
    {"likeness tag list", "every tag, and how many images have it"},
    {"likeness tag list beach.jpg", "one file's tags, and who gave them"},
    {"likeness tag export tags.csv", "save them all"},
    {"likeness tag import tags.csv", "add the rows of a table: name, tag, user"},
    {},
};

static void report_count(const char *what, size_t count)
{
    if (lk_common.json) {
        lk_json *json = lk_json_start();
        lk_json_count(json, what, count);
        lk_json_finish(json);
    } else if (!lk_common.quiet) {
        lk_print("%zu tag%s %s\n", count, lk_plural(count), what);
    }
}

static bool change(const lk_invocation *call, bool removing, lk_error *error)
{
    if (call->count < 2)
        return lk_refuse(error, "give a tag and files, as in 'likeness tag %s holiday beach.jpg'",
                         removing ? "remove" : "add");
    lk_tag_change wanted = {call->operands[0], user, removing, .paths = call->operands + 1};
    size_t changed = 0;
    if (!lk_change_tag(call->index, &wanted, &changed, error))
        return false;
    report_count(removing ? "removed" : "added", changed);
    return true;
}

static bool add_tag(const lk_invocation *call, lk_error *error)
{
    return change(call, false, error);
}

static bool remove_tag(const lk_invocation *call, lk_error *error)
{
    return change(call, true, error);
}

static bool list_tags(const lk_invocation *call, lk_error *error)
{
    return lk_print_tags(call->index, call->operands, call->count > 0, error);
}

static void print_report(const lk_tag_report *report)
{
    lk_json *json = lk_json_start();
    lk_json_count(json, "added", report->added);
    lk_json_count(json, "unchanged", report->known);
    lk_json_notes(json, "skipped", &report->skipped);
    lk_json_finish(json);
}

static bool import_tags(const lk_invocation *call, lk_error *error)
{
    if (call->count != 1)
        return lk_refuse(error, "tag import takes one table; for standard input, give /dev/stdin");
    lk_tag_report *report = lk_import_tags(call->index, call->operands[0], user, error);
    if (!report)
        return false;
    if (lk_common.json) {
        print_report(report);
    } else {
        lk_tell_skipped(report->skipped);
        report_count("added", report->added);
    }
    lk_tag_report_free(report);
    return true;
}

static bool export_tags(const lk_invocation *call, lk_error *error)
{
    if (call->count > 1)
        return lk_refuse(error, "tag export takes one file to write, or none for standard output");
    if (!call->count && lk_common.json)
        return lk_print_tags(call->index, nullptr, true, error);
    size_t rows = 0;
    if (!lk_export_tags(call->index, call->count ? call->operands[0] : "/dev/stdout", &rows, error))
        return false;
    if (call->count)
        report_count("exported", rows);
    return true;
}

static bool run(const lk_invocation *call, lk_error *error)
{
    static const struct {
        const char *name;
        bool (*run)(const lk_invocation *call, lk_error *error);
    } actions[] = {
        {"add", add_tag},        {"remove", remove_tag},  {"list", list_tags},
        {"import", import_tags}, {"export", export_tags},
    };
    for (size_t i = 0; call->count && i < G_N_ELEMENTS(actions); i++)
        if (g_str_equal(call->operands[0], actions[i].name))
            return actions[i].run(
                &(lk_invocation){call->index, call->operands + 1, call->count - 1}, error);
    return lk_refuse(error,
                     "tag needs an action first; choose from add, remove, list, import, export");
}

const lk_command lk_tag_command = {
    .name = "tag",
    .summary = "add, remove, list, import and export tags",
    .operands = "add|remove|list|import|export [TAG] [FILE...]",
    .description = "The actions are add TAG FILE..., remove TAG FILE..., list [FILE...], import "
                   "TABLE and export [TABLE]. Tags are kept in the index, never in the files, and "
                   "follow a file that is moved. 'search --text' and '--category' find them.",
    .options = options,
    .examples = examples,
    .run = run,
};
