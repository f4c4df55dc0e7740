/* Bit vectors whose Hamming distances stand in for those between regions and between images. */
#pragma once

#include "metric/emd.h"

enum {
    LK_MIDDLE_VALUE = 128
};

/* Fills the zeroed bits of `regions` from its piles. In most photos, value v of a region lies in a
 * span of `spans[v]` around LK_MIDDLE_VALUE. */
void lk_add_region_bits(lk_regions *regions, const uint8_t spans[LK_PILE_VALUES]);
