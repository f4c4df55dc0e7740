/* From groups of specimens to the groups of files that a caller sees. */
#pragma once

#include "dupes/families.h"

/* `clans` may have joined families since `relatives` were settled. */
lk_dupes *lk_report_dupes(lk_court *court, lk_clans *clans, const lk_relative *relatives,
                          lk_sidecars *sidecars, bool find_spare);
