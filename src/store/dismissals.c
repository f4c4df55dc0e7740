#include "store/dismissals.h"

#include "store/files.h"
#include "store/index.h"
#include "store/originals.h"

enum {
    MOST_AT_ONCE = 1000 /* every two of them make a pair */
};

lk_cursor *lk_dismissals(lk_db *db)
{
    return lk_select(db, "SELECT a, b FROM dismissal WHERE typeof(a) || typeof(b) = 'blobblob'"
                         " AND length(a) = 16 AND length(b) = 16");
}

bool lk_dismissal_next(lk_cursor *cursor, const uint8_t *hashes[2])
{
    if (!lk_next(cursor))
        return false;
    size_t size;
    hashes[0] = lk_blob_at(cursor, 0, &size);
    hashes[1] = lk_blob_at(cursor, 1, &size);
    return true;
}

static bool find_items(lk_db *db, const char *const *files, GArray *items, lk_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (; files && *files; files++) {
        char *name = lk_files_known_as(db, *files);
        int64_t item = name ? lk_file_item(db, name) : 0;
        if (name && !g_hash_table_add(seen, name))
            continue;
        if (!item)
            return lk_db_ok(db, error) &&
                   lk_fail(error, LK_ERROR_NOT_FOUND,
                           "%s is not an indexed file; name files as 'likeness dupes' lists them",
                           *files);
        g_array_append_val(items, item);
    }
    return true;
}

#define PAIR "SELECT min(hash), max(hash) FROM item WHERE id IN (?, ?)"

bool lk_dismiss_items(lk_index *index, const int64_t *items, size_t count, bool dismissed,
                      lk_error *error)
{
    if (count > MOST_AT_ONCE)
        return lk_fail(error, LK_ERROR_LIMIT, "at most %d files can be dismissed at once",
                       MOST_AT_ONCE);
    if (count < 2)
        return lk_fail(error, LK_ERROR_USAGE, "it takes two different files to make a pair");
    g_autoptr(lk_writer) writer = lk_index_amend(index, error);
    if (!writer)
        return false;
    const char *sql = dismissed ? "INSERT OR IGNORE INTO dismissal " PAIR
                                : "DELETE FROM dismissal WHERE (a, b) = (" PAIR ")";
    lk_db_begin(writer->db);
    for (size_t a = 0; a < count; a++) {
        if (!lk_run(writer->db, "SELECT hash NOT NULL FROM item WHERE id = ?", lk_int(items[a])))
            return lk_fail_no_item(writer->db, items[a], error);
        for (size_t b = 0; b < a; b++)
            lk_run(writer->db, sql, lk_int(items[a]), lk_int(items[b]));
    }
    return lk_db_commit(writer->db, error);
}

bool lk_dismiss(lk_index *index, const char *const *files, bool dismissed, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(int64_t));
    return db && find_items(db, files, items, error) &&
           lk_dismiss_items(index, (const void *)items->data, items->len, dismissed, error);
}
