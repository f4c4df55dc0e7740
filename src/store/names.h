/* From items to the names that a search shows. */
#pragma once

#include "store/db.h"

/* Which files a search may show. Zero lets all pass. */
typedef struct {
    const char *folder; /* at or below this absolute path */
} lk_filter;

typedef struct {
    char *name; /* NULL ends a list */
    int64_t device, inode;
    bool offline;
} lk_name;

/* The names of an item that pass the filter, sorted. Links to one file count once, by a name that
 * is not a symbolic link if there is one. */
lk_name *lk_names_of(lk_db *db, int64_t item, const lk_filter *filter);
void lk_names_free(lk_name *names);

/* A flag for each item id below `*count`, set if the item has no name that passes the filter.
 * NULL if every item has one. */
bool *lk_items_hidden(lk_db *db, const lk_filter *filter, size_t *count);
