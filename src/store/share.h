/* Which part of a folder an index holds.
 *
 * A hash of its path within the folder deals each file to one of N shards. A share is a string of N
 * digits, with a '1' for each shard that is held; or the empty string, for the whole folder. */
#pragma once

#include "base/error.h"

/* Shard `number`, from 1, of `count`. */
char *lk_share_new(size_t number, size_t count, lk_error *error);

/* Whether a share that is not whole holds the file at `path`. Files that differ in their extension
 * alone go together.
 */
bool lk_share_holds(const char *share, const char *path);

/* Both shares. Unless one is whole, they must be of the same length. */
char *lk_share_union(const char *a, const char *b);

/* How many of the shards have this digit. */
size_t lk_share_count(const char *share, char digit);

/* The same shards by name: "shard 2/16" or "shards 2,5-7/16"; or "all", of a whole folder. */
char *lk_share_name(const char *share, char digit);
