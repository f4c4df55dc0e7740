/* The cache: files derived from a method's descriptors, up to some id. They are mapped into memory,
 * and never believed unless they match both their checksum and the catalogue. */
#pragma once

#include "store/descriptors.h"

#include <stdio.h>
#include <sys/stat.h>

/* A file's contents, which never change. */
typedef struct {
    const void *data; /* starts on a cache line, unless it could not be written */
    size_t size;
    int64_t last_id; /* of the descriptors it was made from */

    int file;           /* or -1, if the contents are only in memory */
    struct stat status; /* of that, when they were verified */
    uint64_t origin;    /* a hash of what they were made from, and how */
    uint64_t sum;       /* the checksum of their whole segments */
} lk_cached;

void lk_cached_unref(lk_cached *cached);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_cached, lk_cached_unref)

/* Copies some of the contents without, if they are large, bringing their pages into this process.
 */
bool lk_cached_read(const lk_cached *cached, size_t offset, size_t size, void *out);

/* Gives the mapped pages back, until they are next read. */
void lk_cached_rest(const lk_cached *cached);

typedef struct {
    lk_db *db;
    const lk_stored_method *method;
    unsigned threads;
} lk_cache;

typedef struct {
    const char *name;
    uint64_t recipe;  /* differs whenever the same descriptors would give other contents */
    int64_t least_id; /* contents that end at an earlier descriptor will not do */
    bool grows;       /* such contents are added to, rather than made anew */
    bool unchecked;   /* the owner verifies what it reads */
    /* Writes what follows descriptor `after`, or all if that is 0. Returns the last id it used, or
     * 0 after a failure. It may be called again. */
    int64_t (*fill)(const void *context, int64_t after, FILE *out);
    const void *context;
} lk_cache_entry;

/* The entry's contents: from the open index's shelf, from its file, or else made now and stored if
 * they can be. They are empty after a failure, which shows in lk_db_ok. They may reach past what
 * the connection sees, if another thread sees more. */
lk_cached *lk_cache_obtain(lk_cache cache, const lk_cache_entry *entry);

/* The path of a method's file in the cache, or NULL if the catalogue is in memory. */
char *lk_cache_path(const lk_db *db, const lk_stored_method *method, const char *name);

/* Ends the name of a file whose owner can mend it after a deletion. */
#define LK_LASTING ".lasting"

/* Deletes every file but those. */
void lk_cache_clear(const lk_db *db);
uint64_t lk_cache_size(const lk_db *db);
