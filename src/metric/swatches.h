/* The distance from a wish for certain colours to a colour histogram. */
#pragma once

#include "metric/colour_space.h"
#include "metric/screened.h"

enum {
    LK_SWATCH_ROOM = LK_PADDED(LK_COLOUR_BINS)
};

typedef struct {
    int16_t near[LK_SWATCH_ROOM]; /* how far each bin passes for the colour */
    int16_t akin[LK_SWATCH_ROOM]; /* how far it comes close */
    float share;                  /* that is wanted, from 0 to 1 */
    bool or_more;
} lk_swatch;

/* The share is left at 0. */
void lk_swatch_mix(const uint8_t rgb[3], lk_swatch *swatch);

/* From an array of lk_swatch to descriptors that have LK_COLOUR_SHARES. */
extern const lk_metric lk_metric_swatches;
