/* What one update has found and done, kept for its report. */
#pragma once

#include "base/progress.h"
#include "media/kind.h"

typedef enum {
    LK_NOTE_SKIPPED,
    LK_NOTE_WARNING,
    LK_NOTE_OFFLINE,
    LK_NOTE_KINDS,
} lk_note_kind;

typedef struct {
    lk_meter meter;
    lk_update_report *report; /* an arena */
    GArray *notes[LK_NOTE_KINDS];
    size_t passed_over[LK_KIND_ROW]; /* files of each kind whose decoder is absent */
    GHashTable *gone; /* the ids of files that went missing and have not turned up elsewhere */
} lk_ledger;

lk_ledger lk_ledger_open(const lk_update_options *options);
void lk_ledger_clear(lk_ledger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_ledger, lk_ledger_clear)

/* A note on `path` within `folder`. */
void lk_ledger_note(lk_ledger *ledger, lk_note_kind kind, const char *folder, const char *path,
                    const char *reason);

/* Hands over the report. */
lk_update_report *lk_ledger_close(lk_ledger *ledger);
