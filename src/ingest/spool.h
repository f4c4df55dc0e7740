/* What has been made of one content, on its way to the catalogue. Past a megabyte it waits in a
 * nameless file, so a long film takes no more memory than a short one. */
#pragma once

#include "base/error.h"

typedef struct lk_spool lk_spool;

typedef struct {
    int slot; /* the caller's */
    float seconds;
    size_t size;
} lk_spooled;

/* Borrows `directory`, where the file would be. */
lk_spool *lk_spool_new(const char *directory);
void lk_spool_free(lk_spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_spool, lk_spool_free)

bool lk_spool_add(lk_spool *spool, int slot, float seconds, GBytes *bytes, lk_error *error);

/* After the last addition: the entries in turn. Their bytes last until the next call. NULL at the
 * end, or after a failure, which `error` tells of. */
const void *lk_spool_next(lk_spool *spool, lk_spooled *entry, lk_error *error);
