/* A re-ranker reorders the best results by a costlier look. Each is one file, and one line below.
 */
#pragma once

#include "search/ranking.h"

typedef struct lk_inquiry lk_inquiry;

typedef struct {
    lk_choice choice;
    size_t shortlist; /* how many results it looks at, unless the options say */
    /* Reorders the leading picks with lk_ranking_rescore. */
    bool (*run)(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error);
} lk_reranker;

/* clang-format off */
#define LK_EACH_RERANKER(X) \
    X(none) /* in rerankers.c */ \
    X(diffusion) \
    X(geometry) \
    X(visualrank) \
    /* end of the list */
/* clang-format on */

#define LK_DECLARE_RERANKER(name) extern const lk_reranker lk_reranker_##name;
LK_EACH_RERANKER(LK_DECLARE_RERANKER)

const lk_choice *lk_reranker_at(size_t n);
