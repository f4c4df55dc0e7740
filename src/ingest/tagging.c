/* lk_change_tag. */
#include "base/path.h"
#include "store/cards.h"
#include "store/files.h"
#include "store/index.h"
#include "store/tags.h"

/* A shell's * brings in the sidecars with the photos. */
static bool is_no_picture(lk_db *db, const char *path)
{
    g_autofree char *name = lk_path_absolute(path);
    return lk_file_is_ignored(db, name);
}

static bool list_items(lk_db *db, const lk_tag_change *change, GArray *items, lk_error *error)
{
    for (size_t n = 0; n < change->item_count; n++) {
        int64_t item = change->items[n];
        if (!lk_run(db, "SELECT 1 FROM file WHERE item = ?", lk_int(item)))
            return lk_db_ok(db, error) &&
                   lk_fail(error, LK_ERROR_NOT_FOUND, "no file holds item %" G_GINT64_FORMAT, item);
        g_array_append_val(items, item);
    }
    for (const char *const *path = change->paths; path && *path; path++) {
        if (is_no_picture(db, *path))
            continue;
        int64_t item;
        if (!lk_item_require(db, *path, &item, error))
            return false;
        g_array_append_val(items, item);
    }
    return true;
}

bool lk_change_tag(lk_index *index, const lk_tag_change *change, size_t *changed, lk_error *error)
{
    const char *who = change->user || change->remove ? change->user : g_get_user_name();
    g_autofree char *tag = lk_tag_clean(change->tag, "tag", error);
    g_autofree char *user = tag && who ? lk_tag_clean(who, "user's name", error) : nullptr;
    if (!tag || (who && !user))
        return false;
    g_autoptr(lk_writer) writer = lk_index_amend(index, error);
    if (!writer)
        return false;

    lk_db *db = writer->db;
    lk_db_begin(db);
    if (!change->remove && change->paths && lk_item_at(db, change->tag))
        return lk_fail(error, LK_ERROR_USAGE, "'%s' is a file, not a tag; give the tag first",
                       change->tag);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (!list_items(db, change, items, error))
        return false;
    size_t count = 0;
    for (guint i = 0; i < items->len; i++)
        count += (change->remove ? lk_tag_remove : lk_tag_add)(db, g_array_index(items, int64_t, i),
                                                               tag, user);
    if (changed)
        *changed = count;
    lk_cards_refresh(db);
    return lk_db_commit(db, error);
}
