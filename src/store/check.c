/* lk_check: is everything that must hold of a catalogue true of this one? */
#include "store/descriptors.h"
#include "store/index.h"
#include "store/tag_copy.h"

#include <math.h>

/* Each query finds a row only if the catalogue has the flaw. */
static const struct {
    const char *flaw, *query;
} rules[] = {
    {"a row refers to one that is not there", "SELECT 1 FROM pragma_foreign_key_check"},
    {"a file is in no known state", "SELECT 1 FROM file WHERE state NOT BETWEEN 0 AND 4"},
    {"an indexed file has no item", "SELECT 1 FROM file WHERE state <= 2 AND item IS NULL"},
    {"an item's count of names is wrong",
     "SELECT 1 FROM item WHERE names !="
     " (SELECT count(*) FROM shown WHERE item = item.id) + (row_name IS NOT NULL)"},
    {"a category's count is wrong",
     "SELECT 1 FROM tally WHERE items != (SELECT count(*) FROM category WHERE key = tally.key)"},
    {"an image has no preview",
     "SELECT 1 FROM item WHERE width IS NOT NULL AND id NOT IN (SELECT item FROM preview)"},
};

static void check_pages(lk_db *db)
{
    g_autoptr(lk_cursor) row = lk_select(db, "PRAGMA integrity_check(1)");
    if (lk_next(row) && strcmp(lk_text_at(row, 0), "ok") != 0) {
        const char *report = lk_text_at(row, 0), *last_line = strrchr(report, '\n');
        lk_db_damaged(db, last_line ? last_line + 1 : report);
    }
}

static bool all_finite(lk_descriptor vector)
{
    for (size_t at = 0; at < vector.size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)vector.data + at, sizeof value);
        if (!isfinite(value))
            return false;
    }
    return true;
}

static void check_descriptors(lk_db *db, const lk_stored_method *method)
{
    g_autoptr(lk_cursor) row = lk_descriptors_from(db, method, 0);
    for (lk_stored_descriptor stored; lk_descriptor_next(db, method, row, &stored);)
        if (method->traits & LK_VECTOR && !all_finite(stored.descriptor))
            lk_db_damaged(db, "a descriptor holds a value that is not a number");

    g_autoptr(GHashTable) lacking = g_hash_table_new(nullptr, nullptr);
    if (method->complete && lk_method_find_lacking(db, method, lacking) > 0)
        lk_db_damaged(db, "an item has lost a descriptor");
}

static void check_tag_copy(lk_db *db)
{
    if (!lk_db_directory(db))
        return;
    g_autofree char *path = g_build_filename(lk_db_directory(db), LK_TAG_COPY, nullptr);
    lk_error flaw;
    g_autoptr(lk_db) copy = lk_tag_copy_open(path, &flaw);
    if (copy)
        check_pages(copy);
    if (copy ? !lk_db_ok(copy, &flaw) : flaw.status != LK_ERROR_NOT_FOUND)
        lk_db_fail(db, &flaw);
}

bool lk_check(lk_index *index, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return false;
    check_pages(db);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (lk_run(db, rules[i].query))
            lk_db_damaged(db, rules[i].flaw);
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    for (guint i = 0; i < methods->len; i++)
        check_descriptors(db, methods->pdata[i]);
    check_tag_copy(db);
    return lk_db_ok(db, error);
}
