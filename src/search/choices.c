/* lk_choice_at: the tables that options choose from. */
#include "base/choice.h"
#include "feature/method.h"
#include "model/model.h"
#include "search/reranker.h"
#include "search/route.h"

static const lk_choices tables[] = {
    [LK_METHODS] = lk_method_at,
    [LK_METRICS] = lk_metric_at,
    [LK_RERANKERS] = lk_reranker_at,
    [LK_ROUTES] = lk_route_at,
    [LK_NORMALIZATIONS] = lk_scaling_at,
    [LK_PRECISIONS] = lk_precision_at,
    [LK_KINDS] = lk_kind_at,
};

const lk_choice *lk_choice_at(lk_topic topic, size_t n)
{
    return topic < G_N_ELEMENTS(tables) ? tables[topic](n) : nullptr;
}
