/* Finding the name that a person means. In order of preference, "dir/005" is
 *   - the name "dir/005" itself,
 *   - a name that ends with those parts, like "/photos/dir/005",
 *   - one that does so but for its extension, like "/photos/dir/005.jpg",
 * and "dir/005.jpg" is, failing those, the shorter name "005.jpg" or "005". Last, "5" is "005".
 * Backslashes count as slashes, and accents match however they are composed. */
#pragma once

#include "base/error.h"

typedef struct lk_finder lk_finder;

/* Borrows `names`, which must be sorted by strcmp. One thread at a time may use a finder. */
lk_finder *lk_finder_new(const char *const *names, size_t count);
void lk_finder_free(lk_finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_finder, lk_finder_free)

bool lk_finder_exact(const lk_finder *finder, const char *name, size_t *found);

/* LK_ERROR_NOT_FOUND if no name fits, and LK_ERROR_INPUT if several fit equally well. */
bool lk_finder_match(lk_finder *finder, const char *name, size_t *found, lk_error *error);
