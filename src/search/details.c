/* lk_get_details and lk_get_categories: what is known in words of one item, and of all. */
#include "base/arena.h"
#include "media/kind.h"
#include "store/dossier.h"
#include "store/index.h"
#include "store/names.h"
#include "store/originals.h"

static void add_names(lk_details *details, lk_db *db, int64_t item)
{
    lk_name *names = lk_names_of(db, item, &(lk_filter){});
    GPtrArray *list = g_ptr_array_new();
    GArray *offline = g_array_new(FALSE, FALSE, sizeof(bool));
    for (const lk_name *name = names; name->name; name++) {
        g_ptr_array_add(list, lk_arena_copy(details, name->name));
        g_array_append_val(offline, name->offline);
    }
    details->offline = lk_arena_keep(details, g_array_free(offline, FALSE));
    g_ptr_array_add(list, nullptr);
    details->names = lk_arena_keep(details, g_ptr_array_free(list, FALSE));
    lk_names_free(names);
}

static void add_dossier(lk_details *details, lk_db *db, int64_t item)
{
    g_auto(lk_dossier) dossier = lk_dossier_of(db, item);
    lk_label *labels = lk_arena_keep(details, g_new(lk_label, dossier.passages->len));
    for (guint n = 0; n < dossier.passages->len; n++) {
        const lk_passage *p = lk_passage_at(dossier.passages, n);
        labels[n] = (lk_label){lk_source_name(p->source), lk_arena_copy(details, p->text),
                               lk_arena_copy(details, p->origin), p->voices};
    }
    details->labels = labels;
    details->label_count = dossier.passages->len;
    details->date = dossier.shown ? lk_arena_keep(details, lk_clock_format(dossier.date)) : nullptr;
    details->taken = dossier.dated;
    details->camera = lk_arena_copy(details, dossier.camera);
    details->rating = dossier.rating;
}

lk_details *lk_get_details(lk_index *index, int64_t item, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return nullptr;
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT format, width, height, (SELECT max(size) FROM file WHERE item = ?1"
                  " AND state <= 2), kind, ifnull(duration, 0) FROM item WHERE id = ?1",
                  lk_int(item));
    if (!lk_next(row)) {
        lk_fail_no_item(db, item, error);
        return nullptr;
    }
    lk_details *details = lk_arena_new(sizeof *details);
    details->format = lk_arena_copy(details, lk_text_at(row, 0));
    details->kind = lk_kind_of((int)lk_int_at(row, 4))->choice.name;
    details->mime = lk_format_info(lk_format_called(details->format))->mime;
    details->duration = lk_real_at(row, 5);
    details->width = (int)lk_int_at(row, 1);
    details->height = (int)lk_int_at(row, 2);
    details->bytes = (uint64_t)lk_int_at(row, 3);
    add_names(details, db, item);
    add_dossier(details, db, item);
    if (!lk_db_ok(db, error))
        g_clear_pointer(&details, lk_details_free);
    return details;
}

void lk_details_free(lk_details *details)
{
    lk_arena_free(details);
}

lk_categories *lk_get_categories(lk_index *index, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return nullptr;
    lk_categories *all = lk_arena_new(sizeof *all);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(lk_category));
    g_autoptr(lk_cursor) row = lk_select(
        db, "SELECT text, items, folders, keywords, tags FROM tally ORDER BY items DESC, key");
    while (lk_next(row)) {
        lk_category category = {lk_arena_copy(all, lk_text_at(row, 0)), (size_t)lk_int_at(row, 1),
                                lk_int_at(row, 2), lk_int_at(row, 3), lk_int_at(row, 4)};
        g_array_append_val(list, category);
    }
    all->count = list->len;
    all->categories = lk_arena_keep(all, g_array_free(list, FALSE));
    if (!lk_db_ok(db, error))
        g_clear_pointer(&all, lk_categories_free);
    return all;
}

void lk_categories_free(lk_categories *categories)
{
    lk_arena_free(categories);
}
