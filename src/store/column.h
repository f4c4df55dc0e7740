/* A column of the cache holds one fixed-size record for each descriptor of a method, in the order
 * of their ids, so row n means the same descriptor in every column. */
#pragma once

#include "store/cache.h"

enum {
    LK_RUN = 1024 /* vectors that are encoded together */
};

typedef struct {
    const char *name;
    int64_t version; /* change it when the records do */
    size_t size;     /* of a record */
    /* One of these is set. The descriptors are aligned, and the records zeroed. */
    void (*derive)(const void *context, const lk_stored_descriptor *source, void *record);
    void (*encode)(lk_descriptor source, void *record);
    /* Takes up to LK_RUN vectors that lie end to end, on any thread. */
    void (*encode_run)(const void *context, const float *vectors, size_t count, void *records);
    const void *context;
    bool by_run;               /* a whole run has one record */
    bool unchecked;            /* see lk_cache_entry */
    int64_t first_id, last_id; /* optional: the column covers only these descriptors */
} lk_column_spec;

/* At least the records for what the connection sees. Check lk_db_ok after. */
lk_cached *lk_column_open(lk_cache cache, const lk_column_spec *spec);
