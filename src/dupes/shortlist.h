/* Which specimens are worth comparing with a given one, in time that does not grow with their
 * number. */
#pragma once

#include "dupes/collection.h"
#include "dupes/verdict.h"

enum {
    LK_SHORTLIST = 12
};

typedef struct {
    uint32_t specimens[LK_SHORTLIST]; /* the likeliest first */
    uint8_t count;
} lk_shortlist;

typedef struct lk_star_table lk_star_table;

/* `wanted` is LK_COPY, or LK_SIMILAR for a wider and slower net. Borrows the collection. */
lk_star_table *lk_star_table_new(const lk_collection *collection, lk_kinship wanted);
void lk_star_table_free(lk_star_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_star_table, lk_star_table_free)

/* Leaves out the specimens that have the same number in `groups`. For any thread. */
lk_shortlist lk_shortlist_for(const lk_star_table *table, uint32_t specimen, const uint32_t *groups,
                              lk_desk *desk);
