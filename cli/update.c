#include "update.h"

#include "interrupt.h"
#include "output.h"
#include "watch.h"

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
    return NULL;
}

void lk_tell_notes(const lk_update_report *report)
{
    const lk_notes *warnings = &report->warnings, *skipped = &report->skipped,
                   *offline = &report->offline;
    for (size_t n = 0; n < warnings->count; n++)
        lk_remark("warning: %s: %s", warnings->notes[n].name, warnings->notes[n].reason);
    for (size_t n = 0; n < skipped->count; n++)
        lk_complain("skipped %s: %s", skipped->notes[n].name, skipped->notes[n].reason);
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
        {report->ignored, report->ignored == 1 ? "not an image" : "not images"},
        {report->offline.count, report->offline.count == 1 ? "folder offline" : "folders offline"},
    };
    GString *summary = g_string_new(NULL);
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        if (parts[n].count)
            g_string_append_printf(summary, "%s%zu %s", summary->len ? ", " : "", parts[n].count,
                                   parts[n].outcome);
    if (!summary->len)
        g_string_append(summary, "no images found");
    return g_string_free(summary, false);
}
