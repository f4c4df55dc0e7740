/* Which model made the descriptors of a learned method. The record goes when the method does. */
#pragma once

#include "model/rack.h"
#include "store/descriptors.h"

/* The method must be a learned one. The caller clears the record. */
lk_model_record lk_model_record_load(lk_db *db, const lk_stored_method *method);
void lk_model_record_save(lk_db *db, int64_t method, const lk_model_record *record);

/* The model of such a method, as from lk_rack_get. */
lk_model *lk_method_model(lk_db *db, const lk_stored_method *method, lk_rack *rack,
                          unsigned threads, lk_error *error);
