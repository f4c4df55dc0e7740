/* The metrics that a large corpus of vectors has special codes for. Each is an L1 or L2 gap between
 * points: the cosine distance is half the squared gap between vectors of length 1. */
#pragma once

#include "search/term.h"

#include <math.h>

typedef struct {
    bool l1, unit;
    size_t width;    /* of the vectors */
    float tolerance; /* how far rounding may take a distance from what its gap says */
} lk_space;

/* False if the term's metric is another, or its corpus too small to gain. */
bool lk_space_of(const lk_term *term, lk_space *space);

/* Writes a vector's point, and zeros up to `padded`. False if it needs a direction and has none. */
bool lk_space_place(lk_space space, const float *vector, size_t padded, float *point);

/* The least distance that a gap can mean if `side` is -1, and the most if it is 1. */
static inline float lk_space_distance(lk_space space, float gap, float side)
{
    return space.unit ? (gap > 0 ? gap * gap / 2 : 0) + side * space.tolerance : gap;
}

/* The widest gap that can mean this distance. */
static inline float lk_space_gap(lk_space space, float distance)
{
    return space.unit ? sqrtf(2 * (distance + space.tolerance)) : distance;
}

static inline size_t lk_round_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit * unit;
}
