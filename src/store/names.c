#include "store/names.h"

#include "store/files.h"
#include "store/items.h"

#define PASSES "(?1 IS NULL OR " LK_SQL_BELOW("name", "?1") ")"

static int by_name(const void *a, const void *b)
{
    return strcmp(((const lk_name *)a)->name, ((const lk_name *)b)->name);
}

static void add_row_name(lk_db *db, int64_t item, GArray *names)
{
    g_autoptr(lk_cursor) row = lk_select(
        db, "SELECT row_name FROM item WHERE id = ? AND row_name IS NOT NULL", lk_int(item));
    if (lk_next(row))
        g_array_append_vals(names, &(lk_name){.name = g_strdup(lk_text_at(row, 0))}, 1);
}

lk_name *lk_names_of(lk_db *db, int64_t item, const lk_filter *filter)
{
    GArray *names = g_array_new(TRUE, FALSE, sizeof(lk_name));
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT name, device, inode, state FROM shown"
                  " WHERE item = ?2 AND " PASSES " ORDER BY device, inode, state, linked, name",
                  lk_text(filter->folder), lk_int(item));
    for (lk_name last = {0}; lk_next(row);) {
        if (last.name && last.device == lk_int_at(row, 1) && last.inode == lk_int_at(row, 2))
            continue;
        last = (lk_name){g_strdup(lk_text_at(row, 0)), lk_int_at(row, 1), lk_int_at(row, 2),
                         lk_int_at(row, 3) == LK_FILE_OFFLINE};
        g_array_append_val(names, last);
    }
    if (!names->len && !filter->folder)
        add_row_name(db, item, names);
    g_array_sort(names, by_name);
    return (lk_name *)(void *)g_array_free(names, FALSE);
}

void lk_names_free(lk_name *names)
{
    for (lk_name *n = names; n && n->name; n++)
        g_free(n->name);
    g_free(names);
}

/* Whether the filter can fail any file at all. */
static bool narrows(lk_db *db, const lk_filter *filter)
{
    return filter->folder &&
           lk_run(db, "SELECT 1 FROM folder WHERE NOT " LK_SQL_BELOW("path", "?1"),
                  lk_text(filter->folder));
}

bool *lk_items_hidden(lk_db *db, const lk_filter *filter, size_t *count)
{
    /* List whichever set is the cheaper to find: those that pass, or the few that are gone. */
    bool listing_shown = narrows(db, filter);
    g_autoptr(lk_cursor) row = listing_shown ? lk_select(db, "SELECT item FROM shown WHERE " PASSES,
                                                         lk_text(filter->folder))
                                             : lk_select(db, "SELECT id FROM item WHERE names = 0");
    bool more = lk_next(row);
    if (!more && !listing_shown)
        return NULL;

    *count = lk_items_bound(db);
    bool *hidden = g_new(bool, *count);
    memset(hidden, listing_shown, *count);
    for (; more; more = lk_next(row))
        if ((size_t)lk_int_at(row, 0) < *count)
            hidden[lk_int_at(row, 0)] = !listing_shown;
    return hidden;
}
