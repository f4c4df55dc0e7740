#include "store/rows.h"

#include "store/items.h"

#include <xxhash.h>

#define INSERT "INSERT OR IGNORE INTO item(hash, kind, row_name, names) VALUES"
#define ROW "(?, ?, ?, 1)"

/* A row's hash is of its name. The seed keeps it from being that of any file's bytes. */
static XXH128_canonical_t hash_of(const char *name)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits_withSeed(name, strlen(name), 1));
    return hash;
}

int64_t lk_row_find(lk_db *db, const char *name)
{
    XXH128_canonical_t hash = hash_of(name);
    return lk_item_find(db, hash.digest);
}

void lk_row_name(lk_db *db, int64_t item, char *out, size_t room)
{
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT row_name FROM item WHERE id = ?", lk_int(item));
    const char *name = lk_next(row) ? lk_text_at(row, 0) : "";
    g_strlcpy(out, strlen(name) < room ? name : "", room);
}

int64_t lk_row_obtain(lk_db *db, const char *name, int kind, bool *added)
{
    XXH128_canonical_t hash = hash_of(name);
    lk_run(db, INSERT " " ROW, lk_blob(hash.digest, sizeof hash), lk_int(kind), lk_text(name));
    *added = lk_db_changes(db) > 0;
    return *added ? lk_db_last_id(db) : lk_item_find(db, hash.digest);
}

int64_t lk_rows_add_bulk(lk_db *db, char *const *names, int kind)
{
    XXH128_canonical_t hashes[LK_BULK];
    lk_value values[1 + 3 * LK_BULK], *next = values + 1;
    for (int n = 0; n < LK_BULK; n++) {
        hashes[n] = hash_of(names[n]);
        *next++ = lk_blob(hashes[n].digest, sizeof hashes[n]);
        *next++ = lk_int(kind);
        *next++ = lk_text(names[n]);
    }
    lk_db_insert_bulk(db, INSERT, ROW, values);
    return lk_db_changes(db) == LK_BULK ? lk_db_last_id(db) - LK_BULK + 1 : 0;
}

void lk_rows_sweep(lk_db *db)
{
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    g_autoptr(GString) sql = g_string_new("UPDATE item SET names = 0 WHERE row_name IS NOT NULL");
    for (guint i = 0; i < methods->len; i++)
        lk_method_append_lacking(sql, methods->pdata[i]);
    lk_db_script(db, sql->str);
    lk_items_sweep(db);
}
