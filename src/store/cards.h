/* Keeping what searches read of an item in step with its dossier: a card of facts to filter by, its
 * categories, and its words. */
#pragma once

#include "store/db.h"

/* Rewrites these for every item whose files, mentions or tags have changed. Runs inside a
 * transaction; what a killed run left undone is still due. */
void lk_cards_refresh(lk_db *db);
