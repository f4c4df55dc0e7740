#include "search/results.h"

#include "base/arena.h"
#include "base/path.h"
#include "feature/method.h"
#include "store/items.h"

#include <math.h>

enum {
    MANY_TIES = 1024
};

static lk_hit scored(const lk_ranking *ranking, float value)
{
    return ranking->scored ? (lk_hit){.score = 0 - value, .distance = NAN}
                           : (lk_hit){.score = 1 / (1.0 + value), .distance = value};
}

static bool is_among(const GArray *files, int64_t item, const lk_name *name)
{
    for (guint i = 0; i < files->len; i++)
        if (lk_example_is(&g_array_index(files, lk_example_file, i), item, name))
            return true;
    return false;
}

static bool is_an_example(const lk_inquiry *inquiry, int64_t item, const lk_name *name)
{
    return is_among(inquiry->examples, item, name) || is_among(inquiry->sketches, item, name);
}

static void explain(const lk_inquiry *inquiry, lk_results *results, lk_hit *hit)
{
    for (guint i = 0; i < inquiry->explainers->len; i++) {
        const lk_explainer *explainer = &g_array_index(inquiry->explainers, lk_explainer, i);
        explainer->explain(explainer->state, results, hit);
    }
}

/* One word may match a whole folder equally well, and looking up all those names would take longer
 * than the search. The set of the tied items that can be shown, or NULL if all are to be looked at.
 */
static GHashTable *thin_ties(const lk_inquiry *inquiry, const lk_corpus *corpus,
                             const lk_pick *ties, size_t count)
{
    size_t wanted = inquiry->plan->options.limit + inquiry->examples->len + inquiry->sketches->len;
    if (count < MANY_TIES + wanted || (corpus->method && corpus->method->kind == LK_KIND_ROW))
        return nullptr;
    lk_view *view = corpus->view;
    LK_HOLD(view);
    size_t bound = lk_items_bound(view->db);
    g_autofree bool *tied = g_new0(bool, bound);
    for (size_t i = 0; i < count; i++)
        if ((size_t)corpus->keys[ties[i].row].item < bound)
            tied[corpus->keys[ties[i].row].item] = true;
    return lk_items_first_by_name(view->db, &view->filter, tied, bound, wanted);
}

/* Where the row's part starts, or where in it the first term finds its query. */
static double seconds_of(const lk_inquiry *inquiry, const lk_corpus *corpus, uint32_t row)
{
    const lk_term *term = (const void *)inquiry->terms->data;
    while (term < &g_array_index(inquiry->terms, lk_term, inquiry->terms->len - 1) &&
           term->corpus != corpus)
        term++;
    double seconds = corpus->keys[row].seconds;
    if (term->corpus == corpus && term->metric->locate) {
        g_autofree void *data = g_malloc(corpus->method->size);
        size_t size = lk_corpus_fetch(term->corpus, nullptr, row, data);
        seconds += size ? term->metric->locate(term->query, (lk_descriptor){data, size}) : 0;
    }
    return round(seconds * 100) / 100;
}

/* Adds the names of the picks from `first` on that tie with it, and returns the pick after them. */
static guint add_ties(GArray *hits, const lk_inquiry *inquiry, const lk_ranking *ranking,
                      guint first)
{
    const lk_pick *picks = (const void *)ranking->picks->data;
    lk_hit hit = scored(ranking, picks[first].value);
    guint start = hits->len, next = first;
    while (next < ranking->picks->len && picks[next].value == picks[first].value)
        next++;
    g_autoptr(GHashTable) kept = thin_ties(inquiry, ranking->corpus, picks + first, next - first);
    for (guint n = first; n < next; n++) {
        hit.item = lk_ranking_key(ranking, n).item;
        hit.seconds = seconds_of(inquiry, ranking->corpus, picks[n].row);
        if (kept && !g_hash_table_contains(kept, GSIZE_TO_POINTER(hit.item)))
            continue;
        lk_name copied[2] = {{.name = ranking->names ? (char *)ranking->names[picks[n].row] : "",
                              .kind = LK_KIND_ROW}};
        for (const lk_name *name = *copied->name ? copied
                                                 : lk_view_names(inquiry->plan->view, hit.item);
             name->name; name++) {
            hit.name = name->name;
            hit.kind = lk_kind_of(name->kind)->choice.name;
            hit.offline = name->offline;
            if (is_an_example(inquiry, hit.item, name))
                continue;
            g_array_append_val(hits, hit);
            if (inquiry->plan->options.once)
                break;
        }
    }
    if (hits->len > start + 1)
        qsort(&g_array_index(hits, lk_hit, start), hits->len - start, sizeof hit, lk_by_name);
    return next;
}

lk_results *lk_results_new(const lk_inquiry *inquiry, const lk_ranking *ranking)
{
    size_t limit = inquiry->plan->options.limit;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(lk_hit));
    for (guint next = 0; next < ranking->picks->len && list->len < limit;)
        next = add_ties(list, inquiry, ranking, next);

    lk_results *results = lk_arena_new(sizeof *results);
    results->count = MIN(list->len, limit);
    lk_hit *hits = lk_arena_keep(results, g_array_free(list, FALSE));
    for (size_t i = 0; i < results->count; i++) {
        hits[i].name = lk_arena_copy(results, hits[i].name);
        explain(inquiry, results, &hits[i]);
    }
    results->hits = hits;
    results->query = lk_arena_copy(results, inquiry->title ? inquiry->title : "");
    results->method = lk_arena_copy(results, inquiry->method);
    results->metric = lk_arena_copy(results, inquiry->metric);
    results->examined = ranking->examined;
    return results;
}

void lk_results_free(lk_results *results)
{
    lk_arena_free(results);
}
