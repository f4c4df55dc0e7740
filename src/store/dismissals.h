/* Pairs that the user has said are not duplicates. They are known by the hashes of their bytes, so
 * they outlast any move, and even a spell outside the index. */
#pragma once

#include "store/db.h"

/* A cursor for lk_dismissal_next. */
lk_cursor *lk_dismissals(lk_db *db);

/* The two hashes last until the next row. */
bool lk_dismissal_next(lk_cursor *cursor, const uint8_t *hashes[2]);
