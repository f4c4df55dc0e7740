/* Listing the files of a folder, each once, without opening any. */
#pragma once

#include "ingest/ledger.h"
#include "store/files.h"
#include "store/folders.h"

typedef struct {
    const char *path; /* within the folder */
    lk_stamp stamp;
    bool alias; /* another name of a file listed before it */
} lk_entry;

typedef struct {
    GArray *entries;
    GPtrArray *closed; /* the paths that could not be looked into */
} lk_listing;

void lk_listing_clear(lk_listing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_listing, lk_listing_clear)

/* What the walks of one update share. It owns the entries' paths. */
typedef struct lk_walker lk_walker;

/* Walks stay out of the index's `directory`, and out of those of `folders` that are not theirs. */
lk_walker *lk_walker_new(const char *directory, const GPtrArray *folders, lk_ledger *ledger);
void lk_walker_free(lk_walker *walker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_walker, lk_walker_free)

/* Lists what is at or below `path` in `folder`. Fails only if the caller cancels. */
bool lk_walk(lk_walker *walker, const lk_folder *folder, const char *path, lk_listing *listing,
             lk_error *error);

/* The folder whose walk comes to a resolved path, no part being hidden or excluded; or NULL. */
lk_folder *lk_folders_reaching(const GPtrArray *folders, const char *path);

/* Whether a directory is absent, or holds nothing but hidden names, as a bare mount point does. */
bool lk_directory_is_bare(const char *path);
