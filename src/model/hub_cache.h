/* One repository's part of the cache that Hugging Face's tools share:
 *
 *     models--OWNER--NAME/blobs/CHECKSUM          a file's bytes
 *                         snapshots/COMMIT/FILE   a link to them
 *                         .no_exist/COMMIT/FILE   there is no such file
 *                         refs/REVISION           the commit of a branch or tag
 */
#pragma once

#include "model/download.h"

/* The folder that holds the cache, and the user's token, by default. */
char *lk_hub_home(void);

char *lk_hub_cache_root(const char *repository);

/* Whether `text` is just so many hexadecimal digits, and so safe in a path. */
bool lk_is_hex(const char *text, size_t digits);

/* Writes a small file at `path`, making its folders. */
bool lk_hub_cache_note(const char *path, const char *text, lk_error *error);

typedef struct {
    const char *url;
    const char *checksum; /* SHA-256, or Git's SHA-1 of a blob */
    uint64_t size;
} lk_blob_source;

/* Makes `link`, in a snapshot of the repository cached in `root`, lead to the blob, which is
 * fetched and verified unless it is there. Waits for any other process that is fetching it. */
bool lk_hub_cache_fetch(const char *root, lk_client *client, lk_meter *meter, lk_blob_source blob,
                        const char *link, lk_error *error);
