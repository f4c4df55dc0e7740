/* Groups of copies, each with a head to keep, and each member's line back to it. */
#pragma once

#include "dupes/clans.h"
#include "dupes/court.h"
#include "dupes/keeper.h"
#include "dupes/sidecars.h"

typedef struct {
    lk_contender best; /* with the best of its holders */
    uint32_t head;
    /* The head, if the two are copies by their own verdict; else the next in a chain of copies that
     * leads there. The pair has been heard. A head has itself. */
    uint32_t via;
} lk_relative;

/* One for each specimen, from clans that copies alone have joined. Goes to g_free. */
lk_relative *lk_families_settle(lk_court *court, lk_clans *clans, lk_sidecars *sidecars);

/* One holder of a specimen as a contender. */
lk_contender lk_contender_for(lk_contender specimen, const lk_holder *holder,
                              lk_sidecars *sidecars);
