/* Reading the files that speak of pictures: web pages, and .xmp and .txt sidecars. */
#pragma once

#include "ingest/ledger.h"
#include "store/index.h"

/* Reads those that the catalogue lists and has not read as they are now. Commits as it goes, so no
 * transaction may be open. A file that cannot be read is a warning. */
bool lk_companions_read(const lk_index *index, lk_db *db, lk_ledger *ledger, lk_error *error);
