/* How well a partition fits its points, and how many clusters to make. */
#pragma once

#include "cluster/kmeans.h"

typedef enum {
    LK_SILHOUETTE,
    LK_DAVIES_BOULDIN,
    LK_CALINSKI_HARABASZ,
    LK_DUNN,
    LK_XIE_BENI,
    LK_VALIDITY_INDEXES
} lk_validity;

const char *lk_validity_name(lk_validity index);

/* Each index's value for a partition of `points`. One that is undefined may be NaN or infinite. */
void lk_validity_score(const lk_points *points, const lk_partition *partition, unsigned threads,
                       double scores[LK_VALIDITY_INDEXES]);

/* How many rows lk_validity_vote would like, out of `population`. */
size_t lk_validity_sample_size(size_t population);

/* The number of clusters for `population` vectors, judged on a sample of them that is in no special
 * order. Each index's own choice goes to `votes`. */
size_t lk_validity_vote(lk_matrix sample, size_t population, unsigned threads,
                        uint32_t votes[LK_VALIDITY_INDEXES]);
