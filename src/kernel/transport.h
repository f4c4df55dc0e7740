/* Moving earth between two small sets of piles. All is in integers, so results are exact. */
#pragma once

#include "kernel/isa.h"

#include <stdint.h>

enum {
    LK_PILES = LK_LANES, /* the most in a set */
    LK_PILE_VALUES = 14,
};

typedef struct {
    uint16_t weight[LK_PILES]; /* 0 for the unused ones, which come last */
    uint8_t value[LK_PILE_VALUES][LK_PILES];
} lk_piles;

typedef struct {
    int16_t cost[LK_PILES][LK_PILES]; /* of a unit from pile i to pile j: 0 to 255 */
} lk_costs;

typedef struct {
    /* L1 distances between piles, capped at `cap`, for the piles of `from` that are in use. */
    void (*costs)(const lk_piles *from, const lk_piles *to, uint8_t cap, lk_costs *out);
    /* The least total cost of turning the weights `from` into `to`, which have the same sum. */
    uint32_t (*solve)(const uint16_t *from, const uint16_t *to, const lk_costs *costs);
    /* A value that `solve` never falls below, in a small part of its time. */
    uint32_t (*bound)(const uint16_t *from, const uint16_t *to, const lk_costs *costs);
} lk_transport_kernels;

LK_DECLARE_KERNELS(transport)
