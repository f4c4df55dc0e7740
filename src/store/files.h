/* What the catalogue remembers of each path. */
#pragma once

#include "store/db.h"

#include <sys/stat.h>

/* The numbers are stored, and SQL relies on the first two being the ones that searches show. */
typedef enum {
    LK_FILE_PRESENT = 0,
    LK_FILE_OFFLINE = 1, /* its drive is away */
    LK_FILE_MISSING = 2, /* deleted, and not yet pruned */
    LK_FILE_SKIPPED = 3, /* could not be decoded */
    LK_FILE_IGNORED = 4, /* of no kind that is indexed */
} lk_file_state;

/* How to tell, without reading a file, that it has not changed. Times are in nanoseconds. */
typedef struct {
    int64_t size, mtime, ctime, inode;
    int64_t device; /* may differ after a restart, for the same file */
    bool linked;    /* reached through a symbolic link */
    bool mounted;   /* on another device than its folder */
} lk_stamp;

static inline int64_t lk_nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

typedef struct {
    int64_t id;
    int64_t folder;
    const char *path; /* within the folder: "/a/b.jpg", or "" if the folder is this file */
    lk_file_state state;
    int64_t item; /* the content it last held, or 0 */
    lk_stamp stamp;
    int64_t edition;    /* of the decoders that skipped or ignored it */
    const char *reason; /* why it was skipped */
} lk_file;

/* SQL for "`column` is at or below the path in `parameter`". '0' is the byte after '/'. */
#define LK_SQL_BELOW(column, parameter)                                               \
    "(" column " >= " parameter " AND " column " < " parameter " || '0' AND (" column \
    " = " parameter " OR " column " > " parameter " || '/'))"

/* Cursors for lk_file_next. */
lk_cursor *lk_files_below(lk_db *db, int64_t folder, const char *path);
lk_cursor *lk_files_sample(lk_db *db, int64_t folder, int count); /* of those that are shown */

/* The strings last until the next row. */
bool lk_file_next(lk_cursor *cursor, lk_file *file);

/* Adds the file, or replaces what is known of its path. */
void lk_file_save(lk_db *db, const lk_file *file);
void lk_file_set_state(lk_db *db, int64_t id, lk_file_state state);
void lk_file_delete(lk_db *db, int64_t id);

/* A missing or offline file with this very stamp, with no path; false if there is none. */
bool lk_file_find_absent(lk_db *db, const lk_stamp *stamp, lk_file *file);

/* The id of the record that `file`, new at its path, has moved from, or 0: a missing file with
 * its content, or else one with its content and inode that is no longer where it was. */
int64_t lk_file_find_origin(lk_db *db, const lk_file *file);

/* The item of the shown file with this absolute name, or 0. */
int64_t lk_file_item(lk_db *db, const char *name);

/* The same of a file in any state: the item that it last held. */
int64_t lk_file_last_item(lk_db *db, const char *name);

/* Whether the file with this absolute name was found to be of no indexed kind: a sidecar, say. */
bool lk_file_is_ignored(lk_db *db, const char *name);

/* Whether a shown file has this absolute name, with or without its extension. */
bool lk_files_go_by(lk_db *db, const char *name);

/* Makes the cards of all such files' items due. */
void lk_files_mark_due(lk_db *db, const char *name);

/* Whether the file with this status held `item` at the last update, and has not changed since. */
bool lk_file_still_holds(lk_db *db, int64_t item, const struct stat *status);

/* Forgets the missing files at or below `path` in a folder. */
void lk_files_prune(lk_db *db, int64_t folder, const char *path);

/* Whether an absolute path is a folder's, or has the record of a file at or below it. */
bool lk_files_known(lk_db *db, const char *path);

/* The absolute form under which a path is known, as given or with its links resolved; or NULL. */
char *lk_files_known_as(lk_db *db, const char *path);

/* Forgets the files and folders at or below an absolute path, and counts the shown files. */
size_t lk_files_remove(lk_db *db, const char *path);
