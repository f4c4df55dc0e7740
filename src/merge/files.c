#include "merge/files.h"

#include "base/path.h"
#include "store/files.h"
#include "store/folders.h"
#include "store/succession.h"

/* What decides between two records of one path. */
typedef struct {
    int64_t id, item, state, size, mtime, ctime;
} version;

static version on_board(lk_ferry *ferry)
{
    return (version){
        lk_ferry_value(ferry, "id")->integer,    lk_ferry_value(ferry, "item")->integer,
        lk_ferry_value(ferry, "state")->integer, lk_ferry_value(ferry, "size")->integer,
        lk_ferry_value(ferry, "mtime")->integer, lk_ferry_value(ferry, "ctime")->integer,
    };
}

/* Its id is 0 if the target does not know the path. */
static version ashore(lk_db *db, lk_ferry *ferry)
{
    g_autoptr(lk_cursor) row = lk_select(
        db, "SELECT id, item, state, size, mtime, ctime FROM file WHERE folder = ? AND path = ?",
        *lk_ferry_value(ferry, "folder"), *lk_ferry_value(ferry, "path"));
    return lk_next(row) ? (version){lk_int_at(row, 0), lk_int_at(row, 1), lk_int_at(row, 2),
                                    lk_int_at(row, 3), lk_int_at(row, 4), lk_int_at(row, 5)}
                        : (version){};
}

static bool is_same(version a, version b)
{
    return a.item == b.item && a.state == b.state && a.size == b.size && a.mtime == b.mtime;
}

/* A file that had only just changed when it was read has no ctime. */
static bool is_later(version a, version b)
{
    return a.ctime && b.ctime ? a.ctime > b.ctime : a.mtime > b.mtime;
}

/* Each machine numbers a network drive in its own way, and hard links are known by that number. */
static int64_t land(lk_db *db, lk_ferry *ferry)
{
    *lk_ferry_value(ferry, "id") = lk_id(0);
    if (!lk_ferry_value(ferry, "mounted")->integer)
        *lk_ferry_value(ferry, "device") = lk_int(
            lk_run(db, "SELECT device FROM folder WHERE id = ?", *lk_ferry_value(ferry, "folder")));
    return lk_ferry_land(ferry) ? lk_db_last_id(db) : 0;
}

static void succeed(lk_db *db, version earlier, version later)
{
    if (earlier.item && later.item && earlier.item != later.item)
        lk_item_succeed(db, earlier.item, later.item);
}

size_t lk_files_carry(const lk_crossing *c, lk_range range)
{
    size_t changed = 0;
    g_autoptr(lk_ferry) ferry = lk_ferry_new(c, "file", "file", "id", range);
    while (lk_ferry_next(ferry)) {
        version theirs = on_board(ferry), ours = ashore(c->to, ferry);
        if (ours.id && is_same(ours, theirs)) {
            lk_crossing_note(c, "file", theirs.id, ours.id);
        } else if (ours.id && is_later(ours, theirs)) {
            succeed(c->to, theirs, ours);
        } else {
            succeed(c->to, ours, theirs);
            if (ours.id)
                lk_file_delete(c->to, ours.id);
            lk_crossing_note(c, "file", theirs.id, land(c->to, ferry));
            changed += theirs.state <= LK_FILE_OFFLINE;
        }
    }
    return changed;
}

#define IN_PART "folder = ?1 AND " LK_SQL_BELOW("path", "?2")

static void hand_down(lk_db *db, const lk_folder *outer, const lk_folder *inner)
{
    const char *part = lk_path_below(inner->path, outer->path);
    lk_run(db,
           "UPDATE OR IGNORE file SET folder = ?3,"
           " path = CAST(substr(CAST(path AS BLOB), ?4) AS TEXT) WHERE " IN_PART,
           lk_int(outer->id), lk_text(part), lk_int(inner->id), lk_int(1 + (int64_t)strlen(part)));
    lk_run(db, "DELETE FROM file WHERE " IN_PART, lk_int(outer->id), lk_text(part));
}

void lk_files_settle(lk_db *db)
{
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    for (guint i = 0; i < folders->len; i++) {
        const lk_folder *inner = folders->pdata[i];
        const char *slash = strrchr(inner->path, '/');
        g_autofree char *parent =
            slash ? g_strndup(inner->path, (size_t)(slash - inner->path)) : nullptr;
        const lk_folder *outer = parent ? lk_folders_holding(folders, parent) : nullptr;
        if (outer)
            hand_down(db, outer, inner);
    }
    lk_succession_conclude(db);
}
