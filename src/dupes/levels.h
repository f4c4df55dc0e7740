/* A coarse histogram of grey levels, for telling flat paint from a scene. A level is a pair of
 * neighbouring bins, known by the first, so that no flat colour is split between two. */
#pragma once

#include <glib.h>

enum {
    LK_LEVELS = 64
};

typedef struct {
    int counts[LK_LEVELS + 1];
    int total;
} lk_levels;

static inline void lk_levels_add(lk_levels *levels, float grey)
{
    levels->counts[CLAMP((int)grey * LK_LEVELS / 256, 0, LK_LEVELS - 1)]++;
    levels->total++;
}

static inline int lk_levels_commonest(const lk_levels *levels)
{
    const int *counts = levels->counts;
    int best = 0;
    for (int level = 1; level < LK_LEVELS; level++)
        if (counts[level] + counts[level + 1] > counts[best] + counts[best + 1])
            best = level;
    return best;
}

/* The share at a level, or within `reach` bins of it. */
static inline float lk_levels_share(const lk_levels *levels, int level, int reach)
{
    int count = 0;
    for (int bin = MAX(level - reach, 0); bin <= MIN(level + 1 + reach, LK_LEVELS); bin++)
        count += levels->counts[bin];
    return (float)count / (float)MAX(levels->total, 1);
}
