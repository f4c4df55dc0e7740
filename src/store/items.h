/* An item is one content, however many files hold it. */
#pragma once

#include "media/raster.h"
#include "store/db.h"

typedef struct {
    uint8_t hash[16];
    int kind;
    const char *format;
    int width, height;
    bool sequence; /* of frames or pages, of which only the first is described */
    double duration;
} lk_item;

/* The id of the item with this hash, or 0. */
int64_t lk_item_find(lk_db *db, const uint8_t hash[16]);

/* A number above every item's id, to size tables by. */
size_t lk_items_bound(lk_db *db);

/* Adds the item, or replaces its facts and preview, and returns its id. */
int64_t lk_item_save(lk_db *db, const lk_item *item, GBytes *preview);

/* Adds or replaces the preview of the part that starts at `seconds`. */
void lk_item_save_frame(lk_db *db, int64_t item, float seconds, const void *jpeg, size_t size);

/* A copy of the preview of the item's last frame by `seconds`, or else of the whole item, as for
 * NaN; NULL if it has none. `size` is that of the original. */
GBytes *lk_item_preview(lk_db *db, int64_t item, double seconds, lk_size *size);

/* An lk_kind, or 0 if there is no such item. */
int lk_item_kind(lk_db *db, int64_t item);

/* SQL for the ids of the items that no file refers to. */
#define LK_SQL_ORPHANS                                                                          \
    "SELECT id FROM item WHERE names = 0 AND NOT EXISTS (SELECT 1 FROM file WHERE file.item = " \
    "item.id)"

/* Deletes those that have no tags, with all that was derived from them, and counts them.
 * Runs inside a transaction. */
size_t lk_items_sweep(lk_db *db);
