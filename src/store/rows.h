/* Imported rows: items that have a name but no file. Methods that give the same name share an item.
 */
#pragma once

#include "store/descriptors.h"

/* The item with this name, or 0. */
int64_t lk_row_find(lk_db *db, const char *name);

/* The same, but adds the item if there is none, and then sets `*added`. */
int64_t lk_row_obtain(lk_db *db, const char *name, int kind, bool *added);

/* Adds those of LK_BULK names that have no item. If all were new, their items are numbered in order
 * from the one returned; if not, that is 0. */
int64_t lk_rows_add_bulk(lk_db *db, char *const *names, int kind);

/* Writes the item's name, or "" if it is no row or the name does not fit. */
void lk_row_name(lk_db *db, int64_t item, char *out, size_t room);

/* Deletes the rows that no method describes any more. Runs inside a transaction. */
void lk_rows_sweep(lk_db *db);
