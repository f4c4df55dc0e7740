/* Finding the pairs that join specimens into groups. */
#pragma once

#include "dupes/clans.h"
#include "dupes/court.h"

/* Joins the specimens that are at least as close as `wanted`. The outcome depends on the contents
 * alone, not on the threads or on what the docket had. */
bool lk_link_kin(lk_court *court, lk_kinship wanted, lk_clans *clans);

/* Joins each RAW file to the picture that the camera saved beside it, and marks that holder. */
bool lk_link_raw_pairs(lk_court *court, lk_clans *clans);
