/* Approximate search of an atlas. */
#pragma once

#include "search/atlas.h"

typedef struct {
    /* How many of the nearest by L2 to look for. It is the ranking's limit or more. */
    float depth;
    float reach; /* how far to look for them, as a share of the distance to the last */
    float doubt; /* how many standard errors an estimate is taken to be too high */
} lk_effort;

/* Does the errands, except any whose query has no direction. Returns how many panels it read. */
size_t lk_voyage(const lk_atlas *atlas, lk_effort effort, lk_errand *errands, size_t count,
                 unsigned threads);
