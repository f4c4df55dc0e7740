/* The columns that an open index has verified, kept for its later calls. */
#pragma once

#include "store/descriptors.h"

#include <sys/stat.h>

/* Records, in a mapped file or in memory. Those below `count` never change, so a search may go on
 * reading them while another adds more. */
typedef struct {
    GBytes *block;
    size_t count;
    int64_t last_id;
    bool mapped;
    struct stat file; /* if so, as it was when it was verified */
} lk_records;

typedef struct {
    GMutex lock;
    lk_records records; /* `block` is NULL at first */
    uint64_t origin;    /* a hash of what they were derived from, and how */
} lk_shelved;

lk_shelf *lk_shelf_new(void);
void lk_shelf_free(lk_shelf *shelf);

/* The place of the column with this path, which lasts as long as the shelf. */
lk_shelved *lk_shelf_place(lk_shelf *shelf, const char *path);

/* Adds a zeroed record of `size` bytes, first moving them all if the block is mapped or full. */
void *lk_records_add(lk_records *records, size_t size);

void lk_records_clear(lk_records *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_records, lk_records_clear)
