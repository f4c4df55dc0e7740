/* From an item back to a file that still holds it. */
#pragma once

#include "media/reader.h"
#include "store/db.h"

/* Fails with LK_ERROR_NOT_FOUND, unless the catalogue itself has failed. */
bool lk_fail_no_item(lk_db *db, int64_t item, lk_error *error);

/* Loads such a file. Fails with LK_ERROR_IO if all are away or have changed. */
bool lk_original_load(lk_db *db, int64_t item, lk_reader *reader, lk_content *content,
                      lk_error *error);
