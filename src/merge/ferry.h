/* Carrying rows from one catalogue to another, in which the rows that they refer to have other ids.
 * Columns and references are read from the schema, so a new one needs no change here. */
#pragma once

#include "store/db.h"

/* Two catalogues, and what the ids of the first have become in the second. */
typedef struct {
    lk_db *from, *to;
    GHashTable *ids; /* by table: a table of new ids by old */
} lk_crossing;

lk_crossing lk_crossing_new(lk_db *from, lk_db *to);
void lk_crossing_clear(lk_crossing *crossing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_crossing, lk_crossing_clear)

/* Rows that refer to a row are carried only once this has been told where it went. */
void lk_crossing_note(const lk_crossing *crossing, const char *table, int64_t old, int64_t id);
/* Where it went, or 0. */
int64_t lk_crossing_id(const lk_crossing *crossing, const char *table, int64_t old);

/* Ids, with both ends included. */
typedef struct {
    int64_t first, last;
} lk_range;

typedef struct lk_ferry lk_ferry;

/* For the rows of `table` whose `column` is in `range`, in that column's order; or for all rows, if
 * `column` is NULL. They go to the table `target`. */
lk_ferry *lk_ferry_new(const lk_crossing *crossing, const char *table, const char *target,
                       const char *column, lk_range range);
void lk_ferry_free(lk_ferry *ferry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_ferry, lk_ferry_free)

/* Takes the next row on board, with its references translated. */
bool lk_ferry_next(lk_ferry *ferry);

/* A value of the row on board, which the caller may change. The address lasts as the ferry does. */
lk_value *lk_ferry_value(lk_ferry *ferry, const char *column);

/* Inserts the row and returns true, unless it would break a constraint, as a repeated one does. */
bool lk_ferry_land(lk_ferry *ferry);
