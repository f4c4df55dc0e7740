/* Picking the smallest of many values, and ordering them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float value;
    uint32_t row;
} lk_pick;

/* Writes the `want` smallest values that are at most `ceiling` to `out`, rising, ties by row, and
 * returns how many there are. NaN is never picked. */
size_t lk_select_least(const float *values, size_t count, size_t want, float ceiling, lk_pick *out);

/* Sorts by rising value, in linear time, keeping equal values in their order. None may be NaN. */
void lk_sort_picks(lk_pick *picks, size_t count);
