#include "search/results.h"

#include "base/arena.h"

#include <math.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(((const lk_hit *)a)->name, ((const lk_hit *)b)->name);
}

/* A fused value is in deviations from the usual distance, so its score is how many it is nearer. */
static lk_hit scored(const lk_plan *plan, float value)
{
    return plan->count > 1 ? (lk_hit){.score = 0 - value, .distance = NAN}
                           : (lk_hit){.score = 1 / (1.0 + value), .distance = value};
}

/* Adds the names of the picks from `first` on that tie with it, and returns the pick after them. */
static guint add_ties(GArray *hits, const lk_plan *plan, const lk_ranking *ranking, guint first,
                      const lk_example_file *example)
{
    const lk_pick *picks = (const void *)ranking->picks->data;
    lk_hit hit = scored(plan, picks[first].value);
    guint start = hits->len, next = first;
    for (; next < ranking->picks->len && picks[next].value == picks[first].value; next++) {
        hit.item = ranking->corpus->keys[picks[next].row].item;
        for (const lk_name *name = lk_view_names(plan->view, hit.item); name->name; name++) {
            hit.name = name->name;
            hit.offline = name->offline;
            if (!lk_example_is(example, hit.item, name))
                g_array_append_val(hits, hit);
        }
    }
    if (hits->len > start + 1)
        qsort(&g_array_index(hits, lk_hit, start), hits->len - start, sizeof hit, by_name);
    return next;
}

lk_results *lk_results_new(const lk_plan *plan, const lk_ranking *ranking,
                           const lk_example_file *example)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(lk_hit));
    for (guint next = 0; next < ranking->picks->len && list->len < plan->options.limit;)
        next = add_ties(list, plan, ranking, next, example);

    lk_results *results = lk_arena_new(sizeof *results);
    results->count = MIN(list->len, plan->options.limit);
    lk_hit *hits = lk_arena_keep(results, g_array_free(list, FALSE));
    for (size_t i = 0; i < results->count; i++)
        hits[i].name = lk_arena_copy(results, hits[i].name);
    results->hits = hits;
    results->query = lk_arena_copy(results, example->name);
    results->method = lk_arena_copy(results, plan->method);
    results->metric = lk_arena_copy(results, plan->metric);
    results->examined = ranking->examined;
    return results;
}

void lk_results_free(lk_results *results)
{
    lk_arena_free(results);
}
