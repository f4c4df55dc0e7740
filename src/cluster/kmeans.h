/* k-means. The result is the same for any number of threads and on every instruction set. */
#pragma once

#include "cluster/points.h"

typedef struct {
    size_t count;     /* of clusters, some of which may be empty */
    float *centres;   /* a row each: the mean of its members */
    size_t *sizes;    /* how many members each has */
    uint32_t *labels; /* the cluster of each point */
} lk_partition;

/* Runs up to `rounds` rounds, at least one, stopping when no point moves. Seeds are drawn from the
 * leading points, so these should be in no special order. */
lk_partition *lk_kmeans(const lk_points *points, size_t clusters, int rounds, unsigned threads);
void lk_partition_free(lk_partition *partition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_partition, lk_partition_free)
