/* From items to the names that a search shows. */
#pragma once

#include "store/filter.h"

typedef struct {
    char *name; /* NULL ends a list */
    int64_t device, inode;
    bool offline;
    int kind; /* of the item */
} lk_name;

/* The names of an item that pass the filter, sorted. Links to one file count once, by a name that
 * is not a symbolic link if there is one. */
lk_name *lk_names_of(lk_db *db, int64_t item, const lk_filter *filter);
void lk_names_free(lk_name *names);

/* Of the items flagged in `among`, a table by id, a few that surely have among them the first
 * `wanted` names that pass the filter. As a set of ids. Faster than lk_names_of for thousands. */
GHashTable *lk_items_first_by_name(lk_db *db, const lk_filter *filter, const bool *among,
                                   size_t bound, size_t wanted);
