#include "update.h"

#include "interrupt.h"
#include "output.h"
#include "watch.h"

#include <unistd.h>

lk_update_report *lk_update_in_view(lk_index *index, lk_update_options options, lk_error *error)
{
    lk_progress_bar bar = lk_watch_begin();
    options.progress = lk_watch_progress;
    options.context = &bar;
    g_autoptr(lk_update_report) report = lk_update(index, &options, error);
    lk_watch_end(&bar);
    if (!lk_interrupted())
        return g_steal_pointer(&report);
    if (report || error->status == LK_ERROR_CANCELLED)
        lk_fail(error, LK_ERROR_CANCELLED,
                "interrupted; the work so far is kept, and the same command carries on from there");
    return nullptr;
}

void lk_tell_notes(const lk_update_report *report)
{
    const lk_notes *warnings = &report->warnings, *offline = &report->offline;
    for (size_t n = 0; n < warnings->count; n++)
        lk_remark("warning: %s: %s", warnings->notes[n].name, warnings->notes[n].reason);
    lk_tell_skipped(report->skipped);
    for (size_t n = 0; n < offline->count; n++)
        lk_remark("offline: %s: %s", offline->notes[n].name, offline->notes[n].reason);
}

char *lk_summarise_update(const lk_update_report *report)
{
    const struct {
        size_t count;
        const char *outcome;
    } parts[] = {
        {report->added, "added"},
        {report->updated, "updated"},
        {report->moved, "moved"},
        {report->unchanged, "unchanged"},
        {report->missing, "missing"},
        {report->pruned, "forgotten"},
        {report->skipped.count, "skipped"},
        {report->ignored, report->ignored == 1 ? "other file" : "other files"},
        {report->offline.count, report->offline.count == 1 ? "folder offline" : "folders offline"},
    };
    GString *summary = g_string_new(nullptr);
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        if (parts[n].count)
            g_string_append_printf(summary, "%s%zu %s", summary->len ? ", " : "", parts[n].count,
                                   parts[n].outcome);
    for (size_t n = 0; n < report->passed_over_count; n++) {
        lk_passed_over p = report->passed_over[n];
        g_string_append_printf(summary, "%s%zu %s file%s passed over (install %s)",
                               summary->len ? ", " : "", p.files, p.kind, lk_plural(p.files),
                               p.package);
    }
    if (!summary->len)
        g_string_append(summary, "no images found");
    return g_string_free(summary, false);
}

static void tell_of_new_paths(lk_index *index, const char *const *paths)
{
    while (*paths && (lk_covers(index, *paths) || access(*paths, F_OK) != 0))
        paths++;
    if (*paths)
        lk_remark("%s is not indexed yet; indexing it first", *paths);
}

bool lk_index_first(lk_index *index, const char *const *paths, lk_error *error)
{
    tell_of_new_paths(index, paths);
    g_autoptr(lk_update_report) report =
        lk_update_in_view(index, (lk_update_options){.paths = paths}, error);
    if (!report && error->status == LK_ERROR_BUSY) {
        lk_complain("another run is writing the index, so only what it holds so far is searched");
        return true;
    }
    if (!report)
        return false;
    lk_tell_notes(report);
    g_autofree char *summary = lk_summarise_update(report);
    if (report->added + report->updated + report->moved + report->missing || !report->unchanged)
        lk_remark("%s", summary);
    return true;
}

void lk_tell_if_unfinished(lk_index *index)
{
    if (!lk_covers(index, nullptr))
        lk_remark("indexing has not finished, so some files were left out; if it has stopped, "
                  "'likeness index' carries on");
}

void lk_json_report(lk_json *json, const lk_update_report *report)
{
    lk_json_count(json, "added", report->added);
    lk_json_count(json, "updated", report->updated);
    lk_json_count(json, "moved", report->moved);
    lk_json_count(json, "unchanged", report->unchanged);
    lk_json_count(json, "missing", report->missing);
    lk_json_count(json, "decoded", report->decoded);
    lk_json_count(json, "ignored", report->ignored);
    lk_json_count(json, "pruned", report->pruned);
    lk_json_notes(json, "skipped", &report->skipped);
    lk_json_notes(json, "warnings", &report->warnings);
    lk_json_notes(json, "offline", &report->offline);
    lk_json_open(json, "passed_over", '[');
    for (size_t n = 0; n < report->passed_over_count; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "kind", report->passed_over[n].kind);
        lk_json_count(json, "files", report->passed_over[n].files);
        lk_json_text(json, "install", report->passed_over[n].package);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}
