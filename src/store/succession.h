/* Rewriting a file's metadata gives it new bytes, and so a new item. What users have said of the
 * old item must go on to the new one, unless it is another picture. */
#pragma once

#include "store/db.h"

/* Whether the two are one picture, perhaps turned, compressed again or retouched. */
bool lk_item_is_heir(lk_db *db, int64_t old, int64_t heir);

/* For a path that held `old` and now holds `heir`. */
void lk_item_succeed(lk_db *db, int64_t old, int64_t heir);

/* For a new item, which may be one that has gone from elsewhere: moved and rewritten at once. */
void lk_item_succeed_missing(lk_db *db, int64_t heir);

/* At the end of an update: drops what was handed on from items that have not turned up. */
void lk_succession_conclude(lk_db *db);
