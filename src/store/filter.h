/* Which files a search may show. */
#pragma once

#include "store/db.h"

/* Zero lets all pass. */
typedef struct {
    char *folder;      /* at or below this absolute path */
    char **categories; /* in every one of these, which are folded */
    int kind;
    char *camera; /* a LIKE pattern, folded, with a backslash to escape */
    int rating;   /* at least */
    bool dated;   /* from `after` on, and short of `before`; as in text/clock.h */
    int64_t after, before;
} lk_filter;

void lk_filter_clear(lk_filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_filter, lk_filter_clear)

/* A flag for each item id below `*count`, set if the item has no name or fails the filter.
 * NULL if there is no such item. */
bool *lk_items_hidden(lk_db *db, const lk_filter *filter, size_t *count);

/* Of an item that passes, whether this name is in the categories: a copy in another folder may not
 * be. The first `folder_length` bytes of the name are its indexed folder's. */
bool lk_name_in_categories(lk_db *db, const lk_filter *filter, int64_t item, const char *name,
                           size_t folder_length);
