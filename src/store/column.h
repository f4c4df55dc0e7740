/* The cache. A column holds one fixed-size record for each descriptor of a method, in the order of
 * their ids, so row n means the same descriptor in every column. */
#pragma once

#include "store/descriptors.h"

typedef struct {
    const char *name;
    int version; /* raise it when the records change */
    size_t size; /* of a record */
    /* One of these is set. The descriptor is aligned, and the record zeroed. */
    void (*derive)(const lk_stored_descriptor *source, void *record);
    void (*encode)(lk_descriptor source, void *record);
} lk_column_spec;

/* The records for what `db` sees. They come from the cache file as far as that proves sound, and
 * the rest from the catalogue; the file is brought up to date if it can be. A connection that an
 * index has lent gets them from its shelf after the first time. Check lk_db_ok after. */
GBytes *lk_column_open(lk_db *db, const lk_stored_method *method, const lk_column_spec *spec);

/* The path of a method's file in the cache, or NULL if the catalogue is in memory. */
char *lk_cache_path(const lk_db *db, const lk_stored_method *method, const char *name);

/* Ends the name of a file whose owner can mend it after a deletion. */
#define LK_LASTING ".lasting"

/* Deletes every file but those. */
void lk_cache_clear(const lk_db *db);
uint64_t lk_cache_size(const lk_db *db);
