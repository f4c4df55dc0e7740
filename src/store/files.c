#include "store/files.h"

#include "base/path.h"

#include <unistd.h>

#define COLUMNS                                                                                   \
    "id, folder, path, state, item, size, mtime, ctime, inode, device, linked, mounted, edition," \
    " reason"

lk_cursor *lk_files_below(lk_db *db, int64_t folder, const char *path)
{
    return lk_select(
        db, "SELECT " COLUMNS " FROM file WHERE folder = ?1 AND " LK_SQL_BELOW("path", "?2"),
        lk_int(folder), lk_text(path));
}

lk_cursor *lk_files_sample(lk_db *db, int64_t folder, int count)
{
    return lk_select(db,
                     "SELECT " COLUMNS " FROM file WHERE folder = ? AND state <= 1"
                     " ORDER BY id * 40503 % 65537 LIMIT ?",
                     lk_int(folder), lk_int(count));
}

bool lk_file_next(lk_cursor *cursor, lk_file *file)
{
    if (!lk_next(cursor))
        return false;
    *file = (lk_file){
        .id = lk_int_at(cursor, 0),
        .folder = lk_int_at(cursor, 1),
        .path = lk_text_at(cursor, 2),
        .state = (lk_file_state)lk_int_at(cursor, 3),
        .item = lk_int_at(cursor, 4),
        .stamp = {lk_int_at(cursor, 5), lk_int_at(cursor, 6), lk_int_at(cursor, 7),
                  lk_int_at(cursor, 8), lk_int_at(cursor, 9), lk_int_at(cursor, 10),
                  lk_int_at(cursor, 11)},
    };
    if (file->state >= LK_FILE_SKIPPED) {
        file->edition = lk_int_at(cursor, 12);
        file->reason = lk_text_at(cursor, 13);
    }
    return true;
}

void lk_file_save(lk_db *db, const lk_file *file)
{
    const lk_stamp *s = &file->stamp;
    lk_run(db,
           "INSERT INTO file(" COLUMNS ")"
           " VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"
           " ON CONFLICT(folder, path) DO UPDATE SET state = ?3, item = ?4, size = ?5, mtime = ?6,"
           " ctime = ?7, inode = ?8, device = ?9, linked = ?10, mounted = ?11, edition = ?12,"
           " reason = ?13",
           lk_int(file->folder), lk_text(file->path), lk_int(file->state), lk_id(file->item),
           lk_int(s->size), lk_int(s->mtime), lk_int(s->ctime), lk_int(s->inode), lk_int(s->device),
           lk_int(s->linked), lk_int(s->mounted), lk_id(file->edition), lk_text(file->reason));
}

void lk_file_set_state(lk_db *db, int64_t id, lk_file_state state)
{
    lk_run(db, "UPDATE file SET state = ? WHERE id = ?", lk_int(state), lk_int(id));
}

void lk_file_delete(lk_db *db, int64_t id)
{
    lk_run(db, "DELETE FROM file WHERE id = ?", lk_int(id));
}

bool lk_file_find_absent(lk_db *db, const lk_stamp *stamp, lk_file *file)
{
    g_autoptr(lk_cursor) row = lk_select(
        db,
        "SELECT " COLUMNS " FROM file WHERE state IN (1, 2)"
        " AND inode = ? AND size = ? AND mtime = ? AND ctime = ? AND ctime != 0",
        lk_int(stamp->inode), lk_int(stamp->size), lk_int(stamp->mtime), lk_int(stamp->ctime));
    bool found = lk_file_next(row, file);
    file->path = nullptr;
    return found;
}

int64_t lk_file_find_origin(lk_db *db, const lk_file *file)
{
    int64_t missing =
        lk_run(db, "SELECT id FROM file WHERE item = ? AND state = 2", lk_int(file->item));
    if (missing)
        return missing;

    /* The limit keeps thousands of hard links to one file from costing quadratic time. */
    g_autoptr(lk_cursor) row = lk_select(
        db,
        "SELECT id, name FROM shown WHERE item = ? AND state IN (0, 1) AND inode = ? AND mtime = ?"
        " LIMIT 16",
        lk_int(file->item), lk_int(file->stamp.inode), lk_int(file->stamp.mtime));
    while (lk_next(row))
        if (access(lk_text_at(row, 1), F_OK) != 0)
            return lk_int_at(row, 0);
    return 0;
}

void lk_files_prune(lk_db *db, int64_t folder, const char *path)
{
    lk_run(db, "DELETE FROM file WHERE state = 2 AND folder = ?1 AND " LK_SQL_BELOW("path", "?2"),
           lk_int(folder), lk_text(path));
}

/* A name may part into a folder and a path within it at any slash, or at its end. Trying each way
 * takes a few look-ups, however many folders there are. */
#define IN_THAT_FOLDER "folder = (SELECT id FROM folder WHERE path = CAST(?1 AS TEXT))"
#define AT_OR_BELOW IN_THAT_FOLDER " AND " LK_SQL_BELOW("path", "?2")
#define IN_FOLDERS_BELOW "folder IN (SELECT id FROM folder WHERE " LK_SQL_BELOW("path", "?1") ")"

static const char *next_parting(const char *path)
{
    return *path ? strchrnul(path + 1, '/') : nullptr;
}

/* Runs `sql` with the part of `name` before `path` as ?1, and `path` as ?2. */
static lk_cursor *parted(lk_db *db, const char *sql, const char *name, const char *path)
{
    return lk_select(db, sql, lk_blob(name, (size_t)(path - name)), lk_text(path));
}

static int64_t sum_rows(lk_cursor *cursor)
{
    g_autoptr(lk_cursor) row = cursor;
    int64_t sum = 0;
    while (lk_next(row))
        sum += lk_int_at(row, 0);
    return sum;
}

static int64_t sum_partings(lk_db *db, const char *sql, const char *name)
{
    int64_t sum = 0;
    for (const char *path = name; path; path = next_parting(path))
        sum += sum_rows(parted(db, sql, name, path));
    return sum;
}

static int64_t first_parting(lk_db *db, const char *sql, const char *name)
{
    int64_t value = 0;
    for (const char *path = name; path && !value; path = next_parting(path))
        value = lk_cursor_finish(parted(db, sql, name, path));
    return value;
}

#define ITEM_AT "SELECT item FROM file WHERE " IN_THAT_FOLDER " AND path = ?2"

int64_t lk_file_item(lk_db *db, const char *name)
{
    return first_parting(db, ITEM_AT " AND state <= 1", name);
}

int64_t lk_file_last_item(lk_db *db, const char *name)
{
    return first_parting(db, ITEM_AT, name);
}

bool lk_file_is_ignored(lk_db *db, const char *name)
{
    return first_parting(db, "SELECT state = 4 FROM file WHERE " IN_THAT_FOLDER " AND path = ?2",
                         name);
}

/* '/' is the byte after '.'. */
#define PATH_GOES_BY(name) \
    "path >= " name " AND path < " name " || '/' AND (path = " name " OR path > " name " || '.')"
#define GOING_BY "state <= 1 AND " IN_THAT_FOLDER " AND " PATH_GOES_BY("?2")
#define ALONE_GOING_BY \
    "state <= 1 AND path = '' AND folder IN (SELECT id FROM folder WHERE " PATH_GOES_BY("?1") ")"

bool lk_files_go_by(lk_db *db, const char *name)
{
    return sum_partings(db, "SELECT 1 FROM file WHERE " GOING_BY " LIMIT 1", name) ||
           sum_rows(lk_select(db, "SELECT 1 FROM file WHERE " ALONE_GOING_BY, lk_text(name)));
}

void lk_files_mark_due(lk_db *db, const char *name)
{
    sum_partings(db, "INSERT INTO due SELECT item FROM file WHERE " GOING_BY, name);
    lk_run(db, "INSERT INTO due SELECT item FROM file WHERE " ALONE_GOING_BY, lk_text(name));
}

bool lk_file_still_holds(lk_db *db, int64_t item, const struct stat *status)
{
    return lk_run(db,
                  "SELECT 1 FROM file WHERE item = ? AND state = 0 AND inode = ? AND size = ?"
                  " AND ctime AND ctime = ? * 1000000000 + ?",
                  lk_int(item), lk_int((int64_t)status->st_ino), lk_int(status->st_size),
                  lk_int(status->st_ctim.tv_sec), lk_int(status->st_ctim.tv_nsec));
}

bool lk_files_known(lk_db *db, const char *path)
{
    return sum_partings(db, "SELECT 1 FROM file WHERE " AT_OR_BELOW " LIMIT 1", path) ||
           lk_run(db, "SELECT 1 FROM folder WHERE " LK_SQL_BELOW("path", "?1"), lk_text(path));
}

char *lk_files_known_as(lk_db *db, const char *path)
{
    g_autofree char *absolute = lk_path_absolute(path);
    if (lk_files_known(db, absolute))
        return g_steal_pointer(&absolute);
    g_autofree char *resolved = lk_path_resolve(path);
    return lk_files_known(db, resolved) ? g_steal_pointer(&resolved) : nullptr;
}

size_t lk_files_remove(lk_db *db, const char *path)
{
    int64_t removed =
        sum_partings(db, "DELETE FROM file WHERE " AT_OR_BELOW " RETURNING state <= 1", path);
    removed += sum_rows(lk_select(
        db, "DELETE FROM file WHERE " IN_FOLDERS_BELOW " RETURNING state <= 1", lk_text(path)));
    lk_run(db, "DELETE FROM folder WHERE " LK_SQL_BELOW("path", "?1"), lk_text(path));
    return (size_t)removed;
}
