/* A catalogue's skeleton is what its contents hang on: its methods, their models, its settings and
 * its folders. It is small, and nearly all that can be wrong with a merge shows in it. */
#pragma once

#include "merge/ferry.h"

/* Adds the source's skeleton to the target's, or says where they disagree. The folders are not yet
 * taken to hold anything of the source. Runs inside a transaction, as the next does. */
bool lk_skeleton_join(const lk_crossing *crossing, lk_error *error);

/* Records that the target now has the source's shares of its folders. */
void lk_skeleton_conclude(const lk_crossing *crossing);

/* Fails if `part` has items that lack a method which `whole` computes: searches would miss them. */
bool lk_skeleton_has_methods(lk_db *part, lk_db *whole, lk_error *error);

/* Counts the shards that the folders lack. If there are any, `error` names the first folder's. */
size_t lk_skeleton_missing_shards(lk_db *db, lk_error *error);
