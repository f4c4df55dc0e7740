/* An indexing run as the user sees it, for every command that starts one. */
#pragma once

#include "json.h"
#include "likeness.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_update_report, lk_update_report_free)

/* lk_update, with a progress bar and a clean stop on Ctrl-C. */
lk_update_report *lk_update_in_view(lk_index *index, lk_update_options options, lk_error *error);

/* Names the skipped files, flawed files and offline folders on standard error. */
void lk_tell_notes(const lk_update_report *report);

/* "12 added, 1 skipped" */
char *lk_summarise_update(const lk_update_report *report);

/* Adds or refreshes paths for a command that goes on to read the index, and says so if that is
 * news. If another run is writing the index, the command goes on with what is there. */
bool lk_index_first(lk_index *index, const char *const *paths, lk_error *error);

/* Adds the report's members to an object that is open. */
void lk_json_report(lk_json *json, const lk_update_report *report);

/* For an answer that was drawn from the whole index. */
void lk_tell_if_unfinished(lk_index *index);
