#include "store/items.h"

#include "media/preview.h"
#include "store/cache.h"
#include "store/index.h"

#include <math.h>
#include <xxhash.h>

int64_t lk_item_find(lk_db *db, const uint8_t hash[16])
{
    return lk_run(db, "SELECT id FROM item WHERE hash = ?", lk_blob(hash, 16));
}

size_t lk_items_bound(lk_db *db)
{
    uint64_t last = (uint64_t)lk_run(db, "SELECT max(id) FROM item");
    if (last < 1U << 30)
        return last + 1;
    lk_db_damaged(db, "an item has an impossible number");
    return 1;
}

int64_t lk_item_save(lk_db *db, const lk_item *item, GBytes *preview)
{
    size_t size;
    const void *jpeg = g_bytes_get_data(preview, &size);
    uint64_t pixels = XXH3_64bits_withSeed(jpeg, size, (uint64_t)(item->duration * 1000));
    int64_t id =
        lk_run(db,
               "INSERT INTO item(hash, kind, format, width, height, pixels, duration, sequence)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT(hash) DO UPDATE"
               " SET format = ?3, width = ?4, height = ?5, pixels = ?6, duration = ?7,"
               " sequence = ?8 RETURNING id",
               lk_blob(item->hash, sizeof item->hash), lk_int(item->kind), lk_text(item->format),
               lk_int(item->width), lk_int(item->height), lk_int((int64_t)pixels),
               lk_real(item->duration), lk_int(item->sequence));
    lk_run(db, "REPLACE INTO preview VALUES (?, ?)", lk_int(id), lk_blob(jpeg, size));
    return id;
}

void lk_item_save_frame(lk_db *db, int64_t item, float seconds, const void *jpeg, size_t size)
{
    lk_run(db, "REPLACE INTO frame VALUES (?, ?, ?)", lk_int(item), lk_real(seconds),
           lk_blob(jpeg, size));
}

int lk_item_kind(lk_db *db, int64_t item)
{
    return (int)lk_run(db, "SELECT kind FROM item WHERE id = ?", lk_int(item));
}

GBytes *lk_item_preview(lk_db *db, int64_t item, double seconds, lk_size *size)
{
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT coalesce((SELECT jpeg FROM frame WHERE item = ?1 AND seconds <= ?2"
                  " ORDER BY seconds DESC LIMIT 1), jpeg), width, height"
                  " FROM preview JOIN item ON id = item WHERE item = ?1",
                  lk_int(item), lk_real(seconds));
    if (!lk_next(row))
        return nullptr;
    *size = (lk_size){(int)lk_int_at(row, 1), (int)lk_int_at(row, 2)};
    size_t length;
    const void *jpeg = lk_blob_at(row, 0, &length);
    return g_bytes_new(jpeg, length);
}

size_t lk_items_sweep(lk_db *db)
{
    lk_run(db, "DELETE FROM item WHERE id IN (" LK_SQL_ORPHANS ")"
               " AND NOT EXISTS (SELECT 1 FROM tag WHERE tag.item = item.id)");
    size_t swept = lk_db_changes(db);
    if (swept) {
        lk_run(db, "UPDATE method SET epoch = random()");
        lk_db_script(db, "PRAGMA incremental_vacuum");
        lk_cache_clear(db);
    }
    return swept;
}

lk_image *lk_preview_at(lk_index *index, int64_t item, double seconds, int width, int height,
                        lk_error *error)
{
    if (width < 1 || height < 1) {
        lk_set_error(error, LK_ERROR_USAGE, "a preview cannot fit %dx%d pixels", width, height);
        return nullptr;
    }
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    if (!db)
        return nullptr;
    g_autoptr(GBytes) jpeg = lk_item_preview(db, item, seconds, &(lk_size){});
    if (jpeg)
        return lk_preview_decode(g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg), width,
                                 height, error);
    if (lk_db_ok(db, error))
        lk_set_error(error, LK_ERROR_NOT_FOUND, "item %" G_GINT64_FORMAT " has no preview", item);
    return nullptr;
}

lk_image *lk_preview(lk_index *index, int64_t item, int width, int height, lk_error *error)
{
    return lk_preview_at(index, item, NAN, width, height, error);
}
