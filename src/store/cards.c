#include "store/cards.h"

#include "store/dossier.h"
#include "store/files.h"
#include "store/fulltext.h"
#include "text/unicode.h"

enum {
    BATCH = 2048 /* documents held at once */
};

static void add_category(lk_db *db, int64_t item, const lk_passage *passage)
{
    lk_source source = passage->source;
    if (source != LK_FROM_FOLDER && source != LK_FROM_KEYWORD && source != LK_FROM_TAG)
        return;
    g_autofree char *key = lk_fold(passage->text);
    lk_run(
        db,
        "INSERT INTO category VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT DO UPDATE SET folder = folder | ?4, keyword = keyword | ?5, tag = tag | ?6",
        lk_text(key), lk_int(item), lk_text(passage->text), lk_int(source == LK_FROM_FOLDER),
        lk_int(source == LK_FROM_KEYWORD), lk_int(source == LK_FROM_TAG));
}

/* NULL if the item is not shown. */
static lk_document *write_card(lk_db *db, int64_t item)
{
    g_auto(lk_dossier) dossier = lk_dossier_of(db, item);
    if (!dossier.shown)
        return nullptr;
    g_autofree char *camera = dossier.camera ? lk_fold(dossier.camera) : nullptr;
    lk_run(db, "INSERT INTO card VALUES (?, ?, ?, ?)", lk_int(item), lk_int(dossier.date),
           lk_text(camera), lk_int(dossier.rating));
    for (guint n = 0; n < dossier.passages->len; n++)
        add_category(db, item, lk_passage_at(dossier.passages, n));
    return lk_document_new(item, dossier.passages);
}

static void refresh(lk_db *db, const int64_t *items, size_t count)
{
    g_autoptr(GPtrArray) documents =
        g_ptr_array_new_with_free_func((GDestroyNotify)lk_document_free);
    for (size_t i = 0; i < count; i++) {
        lk_run(db, "DELETE FROM card WHERE item = ?", lk_int(items[i]));
        if (lk_db_changes(db)) {
            lk_run(db, "DELETE FROM category WHERE item = ?", lk_int(items[i]));
            lk_document_delete(db, items[i]);
        }
        lk_document *document = write_card(db, items[i]);
        if (document)
            g_ptr_array_add(documents, document);
    }
    for (guint i = 0; i < documents->len; i++)
        lk_document_add(db, documents->pdata[i]);
}

static GArray *take_due(lk_db *db)
{
    g_autoptr(lk_cursor) target = lk_select(db, "SELECT DISTINCT target FROM due_target");
    while (lk_next(target))
        lk_files_mark_due(db, lk_text_at(target, 0));

    GArray *items = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT DISTINCT item FROM due WHERE item NOT NULL ORDER BY item");
    while (lk_next(row))
        g_array_append_vals(items, &(int64_t){lk_int_at(row, 0)}, 1);
    lk_run(db, "DELETE FROM due WHERE true");
    lk_run(db, "DELETE FROM due_target WHERE true");
    return items;
}

void lk_cards_refresh(lk_db *db)
{
    g_autoptr(GArray) items = take_due(db);
    for (guint first = 0; first < items->len; first += BATCH)
        refresh(db, &g_array_index(items, int64_t, first), MIN(BATCH, items->len - first));
}
