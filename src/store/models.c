#include "store/models.h"

lk_model_record lk_model_record_load(lk_db *db, const lk_stored_method *method)
{
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT source, folder, fingerprint, stamp, precision FROM model"
                  " WHERE method = ? AND precision BETWEEN 0 AND ?",
                  lk_int(method->id), lk_int(LK_INT8));
    if (!lk_next(row)) {
        lk_db_damaged(db, "a learned method has no model");
        return (lk_model_record){g_strdup(""), g_strdup(""), g_strdup(""), 0, LK_F32};
    }
    return (lk_model_record){g_strdup(lk_text_at(row, 0)), g_strdup(lk_text_at(row, 1)),
                             g_strdup(lk_text_at(row, 2)), lk_int_at(row, 3),
                             (lk_precision)lk_int_at(row, 4)};
}

void lk_model_record_save(lk_db *db, int64_t method, const lk_model_record *record)
{
    lk_run(db, "REPLACE INTO model VALUES (?, ?, ?, ?, ?, ?)", lk_int(method),
           lk_text(record->source), lk_text(record->folder), lk_text(record->fingerprint),
           lk_int(record->stamp), lk_int(record->precision));
}

lk_model *lk_method_model(lk_db *db, const lk_stored_method *method, lk_rack *rack,
                          unsigned threads, lk_error *error)
{
    g_auto(lk_model_record) record = lk_model_record_load(db, method);
    lk_model *model = lk_db_ok(db, error) ? lk_rack_get(rack, &record, threads, error) : nullptr;
    if (model && lk_model_dimensions(model) * sizeof(float) != method->size)
        lk_db_damaged(db, "a method does not fit its model");
    return lk_db_ok(db, error) ? model : nullptr;
}
