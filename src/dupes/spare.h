/* Whether a file can be deleted with nothing lost, judged from the disk as it is now. */
#pragma once

#include "store/db.h"

typedef struct lk_assessor lk_assessor;

/* `db` must outlast it. */
lk_assessor *lk_assessor_new(lk_db *db);
void lk_assessor_free(lk_assessor *assessor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_assessor, lk_assessor_free)

/* True if `keeper` is another file with the same bytes, and nothing depends on the one at `path`.
 * Any doubt or failure gives false. */
bool lk_is_redundant(lk_assessor *assessor, const char *path, const char *keeper);
