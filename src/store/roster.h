/* Every name of a set of items, in order. */
#pragma once

#include "base/finder.h"
#include "store/descriptors.h"
#include "store/names.h"

typedef struct {
    const char **names; /* sorted by strcmp */
    int64_t *items;     /* of each name */
    size_t count;
    lk_finder *finder;
} lk_roster;

/* The names that pass `filter` of the items that have `method`, or of all files if that is NULL. */
lk_roster *lk_roster_load(lk_db *db, const lk_stored_method *method, const lk_filter *filter);
void lk_roster_free(lk_roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_roster, lk_roster_free)
