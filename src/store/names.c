#include "store/names.h"

#include "base/path.h"
#include "store/files.h"
#include "store/folders.h"

#define PASSES "(?1 IS NULL OR " LK_SQL_BELOW("name", "?1") ")"

static void add_row_name(lk_db *db, int64_t item, GArray *names)
{
    g_autoptr(lk_cursor) row = lk_select(
        db, "SELECT row_name, kind FROM item WHERE id = ? AND row_name IS NOT NULL", lk_int(item));
    if (lk_next(row))
        g_array_append_vals(
            names, &(lk_name){.name = g_strdup(lk_text_at(row, 0)), .kind = (int)lk_int_at(row, 1)},
            1);
}

static void add_file_names(lk_db *db, int64_t item, const lk_filter *filter, GArray *names)
{
    g_autoptr(lk_cursor) row = lk_select(
        db,
        "SELECT name, device, inode, state, path, kind FROM shown JOIN item ON item.id = item"
        " WHERE item = ?2 AND " PASSES " ORDER BY device, inode, state, linked, name",
        lk_text(filter->folder), lk_int(item));
    for (lk_name last = {}; lk_next(row);) {
        const char *name = lk_text_at(row, 0);
        if ((last.name && last.device == lk_int_at(row, 1) && last.inode == lk_int_at(row, 2)) ||
            !lk_name_in_categories(db, filter, item, name,
                                   strlen(name) - strlen(lk_text_at(row, 4))))
            continue;
        last = (lk_name){g_strdup(name), lk_int_at(row, 1), lk_int_at(row, 2),
                         lk_int_at(row, 3) == LK_FILE_OFFLINE, (int)lk_int_at(row, 5)};
        g_array_append_val(names, last);
    }
}

lk_name *lk_names_of(lk_db *db, int64_t item, const lk_filter *filter)
{
    GArray *names = g_array_new(TRUE, FALSE, sizeof(lk_name));
    add_file_names(db, item, filter, names);
    /* Its copies may be in the categories between them, though none is in all. */
    if (!names->len && filter->categories)
        add_file_names(db, item, &(lk_filter){.folder = filter->folder}, names);
    if (!names->len && !filter->folder)
        add_row_name(db, item, names);
    g_array_sort(names, lk_by_name);
    return (lk_name *)(void *)g_array_free(names, FALSE);
}

void lk_names_free(lk_name *names)
{
    for (lk_name *n = names; n && n->name; n++)
        g_free(n->name);
    g_free(names);
}

/* Each indexed folder lists its files in order, so the first of all are among the first of each. */
GHashTable *lk_items_first_by_name(lk_db *db, const lk_filter *filter, const bool *among,
                                   size_t bound, size_t wanted)
{
    GHashTable *items = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    for (guint i = 0; i < folders->len; i++) {
        const lk_folder *folder = folders->pdata[i];
        g_autoptr(lk_cursor) row = lk_select(db,
                                             "SELECT item, path FROM file INDEXED BY file_in_order "
                                             "WHERE folder = ? AND state <= 1 ORDER BY path",
                                             lk_int(folder->id));
        for (size_t found = 0; found < wanted && lk_next(row);) {
            int64_t item = lk_int_at(row, 0);
            if ((size_t)item >= bound || !among[item])
                continue;
            g_autofree char *name = g_strconcat(folder->path, lk_text_at(row, 1), nullptr);
            if (filter->folder && !lk_path_below(name, filter->folder))
                continue;
            found += g_hash_table_add(items, GSIZE_TO_POINTER(item)) &&
                     lk_name_in_categories(db, filter, item, name, strlen(folder->path));
        }
    }
    return items;
}
