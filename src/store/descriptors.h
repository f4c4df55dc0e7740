/* The methods an index holds, and a table of descriptors for each.
 *
 * A descriptor never changes, and a new one gets a higher id than any before it. Deleting any gives
 * the method a new epoch. So an epoch and a last id name an exact set of descriptors, which is what
 * lets the cache be extended rather than rebuilt.
 *
 * An item has one descriptor for each of its parts. They are added together and in order, so they
 * have no other between them. */
#pragma once

#include "metric/metric.h"
#include "store/db.h"

typedef struct {
    int64_t id;
    char *name;
    int version, kind;
    unsigned traits; /* lk_traits */
    size_t size;     /* of a vector; the most that any other descriptor takes */
    char *metric;
    int64_t epoch;
    bool complete; /* no item of its medium lacks it */
} lk_stored_method;

/* In the order they were added. The array frees its methods. */
GPtrArray *lk_methods_load(lk_db *db);

/* The one of `methods` called `name` in any letter case, or NULL. */
lk_stored_method *lk_methods_named(const GPtrArray *methods, const char *name);

/* The same, with an error that lists them. */
lk_stored_method *lk_methods_find(const GPtrArray *methods, const char *name, lk_error *error);

/* Adds a method with no descriptors, in place of any with its name, and returns its new id. */
int64_t lk_method_create(lk_db *db, const lk_stored_method *method);
void lk_method_drop(lk_db *db, const char *name);
void lk_method_set_traits(lk_db *db, const lk_stored_method *method);

/* A cursor over the ids of the items that have the method. */
lk_cursor *lk_method_items(lk_db *db, const lk_stored_method *method);

/* Narrows a WHERE clause on the table of items to those that lack the method. */
void lk_method_append_lacking(GString *sql, const lk_stored_method *method);

/* Adds to the set `items` those that lack the method, and counts them. */
size_t lk_method_find_lacking(lk_db *db, const lk_stored_method *method, GHashTable *items);
void lk_method_mark_complete(lk_db *db, const lk_stored_method *method);

bool lk_method_is_empty(lk_db *db, const lk_stored_method *method);

/* How many items that searches show have the method. */
size_t lk_method_count(lk_db *db, const lk_stored_method *method);

typedef struct {
    int64_t id;
    int32_t item;
    float seconds; /* where its part of the item starts; NaN if it is of the whole */
} lk_key;

typedef struct {
    lk_key key;
    lk_descriptor descriptor; /* not aligned; lasts until the next row */
} lk_stored_descriptor;

/* For copying descriptors in bulk: the name of a method's table, and the first id to give. */
char *lk_method_table(int64_t method);
int64_t lk_method_next_id(lk_db *db, const lk_stored_method *method);

void lk_descriptor_add(lk_db *db, const lk_stored_method *method, int64_t item, float seconds,
                       lk_descriptor descriptor);

/* The same for LK_BULK vectors that lie end to end, of the items from `first` on. */
void lk_descriptors_add_bulk(lk_db *db, const lk_stored_method *method, int64_t first,
                             const void *vectors);

/* The id of the method's last descriptor, or 0. */
int64_t lk_descriptor_last(lk_db *db, const lk_stored_method *method);

/* Cursors for lk_descriptor_next. */
lk_cursor *lk_descriptors_from(lk_db *db, const lk_stored_method *method, int64_t id);
lk_cursor *lk_descriptors_of(lk_db *db, const lk_stored_method *method, int64_t item);

/* A descriptor of a size that the method cannot give marks the catalogue as damaged. */
bool lk_descriptor_next(lk_db *db, const lk_stored_method *method, lk_cursor *cursor,
                        lk_stored_descriptor *out);

bool lk_item_has(lk_db *db, const lk_stored_method *method, int64_t item);
