/* Merging the records of files, when two catalogues may know one path. */
#pragma once

#include "merge/ferry.h"

/* Carries those in a range of ids, after their items. Of two records of a path, that of the later
 * version of the file wins, and else the source's. Returns how many shown files are new or changed.
 */
size_t lk_files_carry(const lk_crossing *crossing, lk_range range);

/* After the last of them: leaves each file in the deepest folder that holds it, as a walk does. */
void lk_files_settle(lk_db *db);
