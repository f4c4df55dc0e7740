/* Disjoint sets of the numbers below some count (union-find). A set is known by its least member.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each number in a set of its own. Goes to g_free. */
static inline uint32_t *lk_partition_new(size_t count)
{
    uint32_t *parents = g_new(uint32_t, count);
    for (size_t n = 0; n < count; n++)
        parents[n] = (uint32_t)n;
    return parents;
}

/* Shortens the paths it follows, so threads must take turns. */
static inline uint32_t lk_partition_find(uint32_t *parents, uint32_t n)
{
    for (; parents[n] != n; n = parents[n])
        parents[n] = parents[parents[n]];
    return n;
}

static inline void lk_partition_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = lk_partition_find(parents, a);
    b = lk_partition_find(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}
