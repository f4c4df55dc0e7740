/* From the paths that an update was given to the parts of known folders that it must look at. */
#pragma once

#include "store/folders.h"

typedef struct {
    lk_folder *folder;
    char *path; /* within it; "" for all of it */
    bool moved; /* the folder was somewhere else at the last update */
} lk_target;

/* The lk_targets for `paths`, none inside another; with `all`, every known folder too. Adds to
 * `folders` those that are new, and saves those that change. */
GArray *lk_targets_choose(lk_db *db, GPtrArray *folders, const char *const *paths,
                          const char *const *excludes, bool all, lk_error *error);

/* Gives the targets' folders this share. One that holds files keeps its own, or becomes whole. */
bool lk_targets_share(lk_db *db, const GArray *targets, const char *share, lk_error *error);

/* Whether the folder is absent or empty, as when its drive is not mounted. */
bool lk_folder_is_away(const lk_folder *folder);
