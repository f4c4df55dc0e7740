/* Keeping the index up to date while the server answers. */
#pragma once

#include "server.h"

lk_indexer *lk_indexer_new(lk_index *index);

/* Adds or refreshes `paths`, or every known folder if it is NULL, unless a run is under way. The
 * paths must outlast the indexer. */
void lk_indexer_start(lk_indexer *indexer, const char *const *paths);

/* Stops a run, which keeps the work done so far. */
void lk_indexer_free(lk_indexer *indexer);
