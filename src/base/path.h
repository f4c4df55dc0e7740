/* Absolute paths as the catalogue keeps them: no trailing slash, so the root is the empty string
 * and a file's name is its folder's path followed by its own. */
#pragma once

#include <sys/stat.h>

/* Absolute, with "." and ".." folded away, without asking the file system. */
char *lk_path_absolute(const char *path);

/* The same with links resolved, as far as the path exists. */
char *lk_path_resolve(const char *path);

/* What follows `folder` in `path`: "" or "/...". NULL if the path is not at or below the folder. */
const char *lk_path_below(const char *path, const char *folder);

/* The form that system calls and people expect: "/" for the root. */
static inline const char *lk_path_shown(const char *path)
{
    return *path ? path : "/";
}

/* For qsort: orders names, or structs whose first member is their name, by their bytes. */
int lk_by_name(const void *a, const void *b);

/* The longest leading part of `path` that exists, and its status. */
char *lk_path_existing(const char *path, struct stat *status);

/* The path without the extension of its last part, if that has one. */
char *lk_path_stem(const char *path);
