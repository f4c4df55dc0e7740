/* Merging a catalogue's items and files, with all that belongs to them. */
#pragma once

#include "base/progress.h"
#include "merge/ferry.h"

/* Fails if the catalogue has a table that a merge would lose. */
bool lk_contents_known(lk_db *db, lk_error *error);

/* How far lk_contents_merge will move its meter for this source. */
uint64_t lk_contents_steps(lk_db *db);

/* Follows lk_skeleton_join. Commits in batches, each of which leaves the target sound, and adds
 * what was new to the report. */
bool lk_contents_merge(const lk_crossing *crossing, lk_meter *meter, lk_merge_report *report,
                       lk_error *error);
