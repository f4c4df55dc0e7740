#include "search/reranker.h"

/* Lets a list of re-rankers hold the baseline. */
const lk_reranker lk_reranker_none = {.choice = {"none", "keep the order"}};

#define ADDRESS(name) &lk_reranker_##name,
static const lk_reranker *const rerankers[] = {LK_EACH_RERANKER(ADDRESS)};

const lk_choice *lk_reranker_at(size_t n)
{
    return n < G_N_ELEMENTS(rerankers) ? &rerankers[n]->choice : nullptr;
}
