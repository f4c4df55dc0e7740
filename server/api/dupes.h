/* Finding duplicates can take minutes, so it runs in the background, and its answer is kept. */
#pragma once

#include "server.h"

lk_dupe_finder *lk_dupe_finder_new(lk_index *index);
void lk_dupe_finder_free(lk_dupe_finder *finder);
