/* Specimens joined into groups, no group ever holding a pair that was dismissed. */
#pragma once

#include "dupes/collection.h"

typedef struct {
    uint32_t count;
    uint32_t *parents; /* see base/partition.h */
    GArray **foes; /* for the first specimen of a group: those it must stay apart from, or NULL */
    GArray *links; /* the lk_pairs that joined groups, which form a forest */
} lk_clans;

lk_clans *lk_clans_new(const lk_collection *collection);
void lk_clans_free(lk_clans *clans);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_clans, lk_clans_free)

/* Whether the two are in different groups that may become one. */
bool lk_clans_may_join(lk_clans *clans, lk_pair pair);

/* Does so if they may, and says whether. */
bool lk_clans_join(lk_clans *clans, lk_pair pair);

/* For each specimen, the first of its group. Goes to g_free. */
uint32_t *lk_clans_firsts(lk_clans *clans);
