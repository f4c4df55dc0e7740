#include "ingest/ledger.h"

#include "base/arena.h"
#include "base/path.h"

lk_ledger lk_ledger_open(const lk_update_options *options)
{
    lk_ledger ledger = {
        .meter = {.report = options->progress, .context = options->context},
        .report = lk_arena_new(sizeof(lk_update_report)),
        .gone = g_hash_table_new(nullptr, nullptr),
    };
    for (int kind = 0; kind < LK_NOTE_KINDS; kind++)
        ledger.notes[kind] = g_array_new(FALSE, FALSE, sizeof(lk_note));
    return ledger;
}

void lk_ledger_clear(lk_ledger *ledger)
{
    lk_arena_free(ledger->report);
    g_hash_table_unref(ledger->gone);
    for (int kind = 0; kind < LK_NOTE_KINDS; kind++)
        g_array_unref(ledger->notes[kind]);
}

void lk_ledger_note(lk_ledger *ledger, lk_note_kind kind, const char *folder, const char *path,
                    const char *reason)
{
    lk_note note = {lk_arena_keep(ledger->report, g_strconcat(folder, path, nullptr)),
                    lk_arena_copy(ledger->report, reason)};
    g_array_append_val(ledger->notes[kind], note);
}

static lk_notes take_notes(lk_ledger *ledger, lk_note_kind kind)
{
    gsize count;
    g_array_sort(ledger->notes[kind], lk_by_name);
    void *notes = g_array_steal(ledger->notes[kind], &count);
    return (lk_notes){lk_arena_keep(ledger->report, notes), count};
}

static void list_passed_over(const lk_ledger *ledger, lk_update_report *report)
{
    lk_passed_over *list = lk_arena_keep(report, g_new(lk_passed_over, LK_KIND_ROW));
    for (int kind = 0; kind < LK_KIND_ROW; kind++)
        if (ledger->passed_over[kind])
            list[report->passed_over_count++] =
                (lk_passed_over){lk_kind_of(kind)->choice.name, lk_kind_of(kind)->package,
                                 ledger->passed_over[kind]};
    report->passed_over = list;
}

lk_update_report *lk_ledger_close(lk_ledger *ledger)
{
    list_passed_over(ledger, ledger->report);
    ledger->report->missing = g_hash_table_size(ledger->gone);
    ledger->report->skipped = take_notes(ledger, LK_NOTE_SKIPPED);
    ledger->report->warnings = take_notes(ledger, LK_NOTE_WARNING);
    ledger->report->offline = take_notes(ledger, LK_NOTE_OFFLINE);
    return g_steal_pointer(&ledger->report);
}

void lk_update_report_free(lk_update_report *report)
{
    lk_arena_free(report);
}
