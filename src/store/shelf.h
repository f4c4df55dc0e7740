/* The cache's contents that an open index has verified, kept for its later calls. */
#pragma once

#include "store/cache.h"

typedef struct {
    GMutex lock;
    lk_cached *cached;  /* NULL at first */
    uint64_t catalogue; /* the inode of the one that it was verified against */
} lk_shelved;

void lk_shelved_clear(lk_shelved *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_shelved, lk_shelved_clear)

lk_shelf *lk_shelf_new(void);
void lk_shelf_free(lk_shelf *shelf);

/* The place of the file with this path, which lasts as long as the shelf. */
lk_shelved *lk_shelf_place(lk_shelf *shelf, const char *path);
