/* The folders that were given to `index`. One may be a single file, and one may lie in another. */
#pragma once

#include "store/db.h"

typedef struct {
    int64_t id; /* 0 until it is saved */
    char *path;
    int64_t device; /* when it was last there */
    char **excludes;
    char *share; /* see share.h */
    bool offline;
    bool finished; /* some update has gone through all of it */
} lk_folder;

lk_folder *lk_folder_new(const char *path);

/* All of them, by path. The array frees its folders. */
GPtrArray *lk_folders_load(lk_db *db);

/* Where `path` stands, or would stand, among `folders`. */
guint lk_folders_place(const GPtrArray *folders, const char *path);

/* The deepest of `folders` that is `path` or holds it, or NULL. */
lk_folder *lk_folders_holding(const GPtrArray *folders, const char *path);

void lk_folder_save(lk_db *db, lk_folder *folder);

/* Forgets the folder unless the catalogue has a file in it. */
void lk_folder_drop_if_vacant(lk_db *db, const lk_folder *folder);
