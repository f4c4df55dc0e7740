/* The folders that were given to `index`. One may be a single file, and one may lie in another. */
#pragma once

#include "store/db.h"

typedef struct {
    int64_t id; /* 0 until it is saved */
    char *path;
    int64_t device; /* when it was last there */
    char **excludes;
    bool offline;
} lk_folder;

lk_folder *lk_folder_new(const char *path);

/* All of them, by path. The array frees its folders. */
GPtrArray *lk_folders_load(lk_db *db);

/* The deepest of `folders` that is `path` or holds it, or NULL. */
lk_folder *lk_folders_holding(const GPtrArray *folders, const char *path);

void lk_folder_save(lk_db *db, lk_folder *folder);

/* Forgets the folders that are away and have no file left, all having turned up elsewhere. */
void lk_folders_drop_vacated(lk_db *db);
