/* lk_remove and lk_covers: what the index knows of a path. */
#include "ingest/walk.h"
#include "store/cards.h"
#include "store/index.h"
#include "store/items.h"
#include "store/tags.h"

bool lk_remove(lk_index *index, const char *const *paths, size_t *removed, lk_error *error)
{
    g_autoptr(lk_writer) writer =
        lk_index_exists(index, error) ? lk_index_write(index, error) : nullptr;
    if (!writer)
        return false;
    lk_db *db = writer->db;
    lk_db_begin(db);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (; paths && *paths; paths++) {
        char *name = **paths ? lk_files_known_as(db, *paths) : nullptr;
        if (!name)
            return lk_db_ok(db, error) &&
                   lk_fail(error, LK_ERROR_NOT_FOUND,
                           "'%s' is not in the index; 'likeness info' lists its folders", *paths);
        g_ptr_array_add(names, name);
    }
    size_t count = 0;
    for (guint i = 0; i < names->len; i++)
        count += lk_files_remove(db, names->pdata[i]);
    for (guint i = 0; i < names->len; i++)
        lk_tags_forget(db, names->pdata[i]);
    lk_items_sweep(db);
    lk_cards_refresh(db);
    if (removed)
        *removed = count;
    return lk_db_commit(db, error);
}

static bool all_finished(const GPtrArray *folders)
{
    for (guint n = 0; n < folders->len; n++)
        if (!((const lk_folder *)folders->pdata[n])->finished)
            return false;
    return true;
}

bool lk_covers(lk_index *index, const char *path)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, nullptr);
    if (!db)
        return false;
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    if (!path)
        return all_finished(folders);
    g_autofree char *name = lk_files_known_as(db, path);
    const lk_folder *folder = name ? lk_folders_reaching(folders, name) : nullptr;
    return folder && folder->finished;
}
