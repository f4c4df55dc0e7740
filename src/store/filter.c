#include "store/filter.h"

#include "store/dossier.h"
#include "store/files.h"
#include "store/items.h"
#include "text/unicode.h"

typedef struct {
    lk_db *db;
    bool *hidden; /* or NULL, while none is */
    size_t count;
} sieve;

void lk_filter_clear(lk_filter *filter)
{
    g_free(filter->folder);
    g_strfreev(filter->categories);
    g_free(filter->camera);
}

/* Hides the items that a query lists, or all the others. */
static void sift(sieve *s, lk_cursor *query, bool hide_listed)
{
    g_autoptr(lk_cursor) row = query;
    bool more = lk_next(row);
    if (!more && hide_listed)
        return;
    if (!s->hidden) {
        s->count = lk_items_bound(s->db);
        s->hidden = g_new0(bool, s->count);
    }
    g_autofree bool *listed = g_new0(bool, s->count);
    for (; more; more = lk_next(row)) {
        size_t item = (size_t)lk_int_at(row, 0);
        if (item < s->count)
            listed[item] = true;
    }
    for (size_t item = 0; item < s->count; item++)
        s->hidden[item] |= listed[item] == hide_listed;
}

static void sift_by_folder(sieve *s, const char *folder)
{
    if (lk_run(s->db, "SELECT 1 FROM folder WHERE NOT " LK_SQL_BELOW("path", "?1"),
               lk_text(folder)))
        sift(s,
             lk_select(s->db, "SELECT item FROM shown WHERE " LK_SQL_BELOW("name", "?1"),
                       lk_text(folder)),
             false);
}

bool *lk_items_hidden(lk_db *db, const lk_filter *filter, size_t *count)
{
    sieve s = {.db = db};
    sift(&s, lk_select(db, "SELECT id FROM item WHERE names = 0"), true);
    if (filter->folder)
        sift_by_folder(&s, filter->folder);
    if (filter->kind)
        sift(&s, lk_select(db, "SELECT id FROM item WHERE kind != ?", lk_int(filter->kind)), true);
    for (char **key = filter->categories; key && *key; key++)
        sift(&s, lk_select(db, "SELECT item FROM category WHERE key = ?", lk_text(*key)), false);
    if (filter->dated)
        sift(&s,
             lk_select(db, "SELECT item FROM card WHERE date >= ? AND date < ?",
                       lk_int(filter->after), lk_int(filter->before)),
             false);
    if (filter->camera || filter->rating)
        sift(&s,
             lk_select(db,
                       "SELECT item FROM card WHERE (?1 = 0 OR rating >= ?1)"
                       " AND (?2 IS NULL OR camera LIKE ?2 ESCAPE '\\')",
                       lk_int(filter->rating), lk_text(filter->camera)),
             false);
    *count = s.count;
    return s.hidden;
}

static bool lies_in(char **folders, const char *key)
{
    bool found = false;
    for (; *folders && !found; folders++) {
        g_autofree char *folded = lk_fold(*folders);
        found = g_str_equal(folded, key);
    }
    return found;
}

bool lk_name_in_categories(lk_db *db, const lk_filter *filter, int64_t item, const char *name,
                           size_t folder_length)
{
    g_auto(GStrv) folders = filter->categories ? lk_folder_names(name, folder_length) : nullptr;
    for (char **key = filter->categories; key && *key; key++)
        if (!lies_in(folders, *key) &&
            !lk_run(db, "SELECT keyword OR tag FROM category WHERE key = ? AND item = ?",
                    lk_text(*key), lk_int(item)))
            return false;
    return true;
}
