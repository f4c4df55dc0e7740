#include "store/tags.h"

#include "base/arena.h"
#include "base/path.h"
#include "store/files.h"
#include "store/index.h"
#include "text/unicode.h"

/* The best name that an item has among its files, shown or not. */
#define NAME_OF(item)                                                                   \
    "(SELECT folder.path || file.path FROM file JOIN folder ON folder.id = file.folder" \
    " WHERE file.item = " item " ORDER BY state > 1, linked, 1 LIMIT 1)"

char *lk_tag_clean(const char *text, const char *noun, lk_error *error)
{
    g_autofree char *decoded = lk_squeeze(lk_decode(text, text ? strlen(text) : 0, nullptr));
    if (*decoded && strlen(decoded) <= LK_TAG_LIMIT)
        return g_utf8_normalize(decoded, -1, G_NORMALIZE_NFC);
    if (*decoded)
        lk_set_error(error, LK_ERROR_LIMIT, "a %s takes at most %d bytes", noun, LK_TAG_LIMIT);
    else
        lk_set_error(error, LK_ERROR_USAGE, "a %s cannot be blank", noun);
    return nullptr;
}

bool lk_tag_add(lk_db *db, int64_t item, const char *tag, const char *user)
{
    g_autofree char *key = g_utf8_casefold(tag, -1);
    lk_run(
        db,
        "INSERT INTO tag VALUES (?1, ?2, ?3, ?4, coalesce(" NAME_OF("?1") ", ''))"
                                                                          " ON CONFLICT DO NOTHING",
        lk_int(item), lk_text(key), lk_text(user), lk_text(tag));
    return lk_db_changes(db) > 0;
}

bool lk_tag_remove(lk_db *db, int64_t item, const char *tag, const char *user)
{
    g_autofree char *key = g_utf8_casefold(tag, -1);
    lk_run(db, "DELETE FROM tag WHERE item = ? AND key = ? AND user = coalesce(?, user)",
           lk_int(item), lk_text(key), lk_text(user));
    return lk_db_changes(db) > 0;
}

void lk_tags_forget(lk_db *db, const char *path)
{
    lk_run(db,
           "DELETE FROM tag WHERE NOT EXISTS (SELECT 1 FROM file WHERE file.item = tag.item)"
           " AND " LK_SQL_BELOW("name", "?1"),
           lk_text(path));
}

int64_t lk_item_at(lk_db *db, const char *path)
{
    g_autofree char *absolute = lk_path_absolute(path);
    int64_t item = lk_file_last_item(db, absolute);
    g_autofree char *resolved = item ? nullptr : lk_path_resolve(path);
    return item ? item : lk_file_last_item(db, resolved);
}

bool lk_item_require(lk_db *db, const char *path, int64_t *item, lk_error *error)
{
    *item = lk_item_at(db, path);
    if (*item || !lk_db_ok(db, error))
        return *item != 0;
    return lk_fail(error, LK_ERROR_NOT_FOUND,
                   g_file_test(path, G_FILE_TEST_IS_DIR)
                       ? "'%s' is a folder; name the files in it"
                       : "'%s' is not in the index; add its folder with 'likeness index'",
                   path);
}

static void add_rows(lk_tags *tags, GArray *list, lk_cursor *query, const char *name)
{
    g_autoptr(lk_cursor) row = query;
    while (lk_next(row)) {
        lk_tag tag = {.item = lk_int_at(row, 0),
                      .name = lk_arena_copy(tags, name ? name : lk_text_at(row, 1)),
                      .tag = lk_arena_copy(tags, lk_text_at(row, 2)),
                      .user = lk_arena_copy(tags, lk_text_at(row, 3)),
                      .hash = lk_arena_copy(tags, lk_text_at(row, 4)),
                      .missing = lk_int_at(row, 5)};
        g_array_append_val(list, tag);
    }
}

#define ROWS                                                                                      \
    "SELECT id, coalesce(" NAME_OF("tag.item") ", name), text, user, lower(hex(hash)), names = 0" \
                                               " FROM tag JOIN item ON item.id = tag.item"

lk_tags *lk_get_tags(lk_index *index, const char *const *paths, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return nullptr;
    lk_tags *tags = lk_arena_new(sizeof *tags);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(lk_tag));
    if (!paths || !*paths)
        add_rows(tags, list, lk_select(db, ROWS " ORDER BY 2, hash, key, user"), nullptr);
    bool found = true;
    for (int64_t item; paths && *paths && (found = lk_item_require(db, *paths, &item, error));
         paths++) {
        g_autofree char *name = lk_path_absolute(*paths);
        add_rows(tags, list, lk_select(db, ROWS " WHERE id = ? ORDER BY key, user", lk_int(item)),
                 name);
    }
    tags->count = list->len;
    tags->tags = lk_arena_keep(tags, g_array_free(list, FALSE));
    if (!found || !lk_db_ok(db, error))
        g_clear_pointer(&tags, lk_tags_free);
    return tags;
}

void lk_tags_free(lk_tags *tags)
{
    lk_arena_free(tags);
}
