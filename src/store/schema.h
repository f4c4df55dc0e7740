/* The catalogue's tables and format number. docs/storage.md describes them. */
#pragma once

#include "store/db.h"

enum {
    LK_FORMAT = 1
};

/* Reads only. LK_ERROR_NOT_FOUND if the database is empty, as a killed first run can leave it. */
bool lk_schema_verify(lk_db *db, lk_error *error);

/* Turns an empty database into an empty catalogue. */
bool lk_schema_create(lk_db *db, lk_error *error);
