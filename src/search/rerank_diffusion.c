/* The best results are seeds, and pass their score on to what looks like them. The web joins the
 * shortlist by the plan's methods; when that is the whole collection, one web serves every query.
 */
#include "search/diffusion.h"
#include "search/inquiry.h"

#include <math.h>

enum {
    SEEDS = 10,
    LONGEST = 20000, /* shortlist; time grows with its square */
};

/* One method's descriptors of the nodes. */
typedef struct {
    const lk_term *term;
    char *bytes;
    lk_descriptor *each; /* with no data where an item has none */
    size_t room;         /* of each in `bytes` */
    bool packed;         /* they are all there, end to end */
} layer;

typedef struct {
    layer *layers;
    size_t layer_count, count;
} nodes;

static layer gather(const lk_term *term, const lk_key *keys, size_t count)
{
    lk_corpus *corpus = term->corpus;
    const lk_coding *form = term->metric->form;
    size_t items, room = form ? form->size(corpus->method->size) : corpus->method->size;
    const uint32_t *rows = lk_corpus_rows_by_item(corpus, &items);
    layer l = {term, g_malloc_n(count, room), g_new0(lk_descriptor, count), room, true};
    for (size_t n = 0; n < count; n++) {
        uint32_t row = (size_t)keys[n].item < items
                           ? lk_corpus_row_at(corpus, rows[keys[n].item], keys[n])
                           : LK_NO_ROW;
        char *place = l.bytes + n * room;
        size_t size = row == LK_NO_ROW ? 0 : lk_corpus_fetch(corpus, form, row, place);
        if (size) {
            lk_corpus_rescale(corpus, (void *)place);
            l.each[n] = (lk_descriptor){place, size};
        }
        l.packed &= size == room;
    }
    return l;
}

static void measure_layer(const layer *l, size_t node, size_t count, float *out)
{
    const lk_metric *metric = l->term->metric;
    if (l->packed) {
        metric->measure(l->each[node], l->bytes, l->room, count, out);
        return;
    }
    for (size_t n = 0; n < count; n++)
        if (l->each[node].data && l->each[n].data)
            metric->measure(l->each[node], l->each[n].data, l->each[n].size, 1, &out[n]);
        else
            out[n] = NAN;
}

/* Methods have different units, so each counts relative to its mean. */
static void reach(const void *context, size_t node, float *distances)
{
    const nodes *all = context;
    g_autofree float *own = g_new(float, all->count);
    memset(distances, 0, all->count * sizeof *distances);
    for (const layer *l = all->layers; l < all->layers + all->layer_count; l++) {
        measure_layer(l, node, all->count, own);
        double total = 0;
        for (size_t n = 0; n < all->count; n++)
            total += isfinite(own[n]) ? own[n] : 0;
        float factor = total > 0 ? (float)(l->term->weight / total) : 0;
        for (size_t n = 0; n < all->count; n++)
            distances[n] += factor * own[n];
    }
}

static lk_web *weave(const lk_plan *plan, const lk_key *keys, size_t count, unsigned threads)
{
    g_autofree layer *layers = g_new(layer, plan->count);
    for (size_t i = 0; i < plan->count; i++)
        layers[i] = gather(&plan->terms[i], keys, count);
    lk_web *web = lk_web_new(count, reach, &(nodes){layers, plan->count, count}, threads);
    for (size_t i = 0; i < plan->count; i++) {
        g_free(layers[i].bytes);
        g_free(layers[i].each);
    }
    return web;
}

static void *weave_all(lk_corpus *corpus, const void *argument)
{
    const lk_inquiry *inquiry = argument;
    return weave(inquiry->plan, corpus->keys, corpus->count, inquiry->threads);
}

/* Falls from the best pick to the first that is no seed. */
static float seed(const lk_pick *picks, size_t count, size_t n)
{
    float rim = picks[MIN(SEEDS, count - 1)].value, span = rim - picks->value;
    float lead = span > 0 ? MAX(rim - picks[n].value, 0) / span : (float)(picks[n].value <= rim);
    return lead * lead;
}

static bool run(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error)
{
    static const lk_keepsake shared = {weave_all, (GDestroyNotify)lk_web_free};
    const lk_plan *plan = inquiry->plan;
    const lk_pick *picks = (const void *)ranking->picks->data;
    size_t count = MIN(ranking->picks->len, plan->options.shortlist);
    if (count > LONGEST)
        return lk_fail(error, LK_ERROR_LIMIT, "diffusion takes a shortlist of at most %d", LONGEST);
    if (!count)
        return true;

    lk_corpus *corpus = plan->terms->corpus;
    bool whole = ranking->corpus == corpus && corpus->count <= plan->options.shortlist &&
                 !plan->view->hidden && !lk_corpus_has_parts(corpus);
    g_autofree lk_key *keys = g_new(lk_key, count);
    g_autofree float *values = g_new0(float, whole ? corpus->count : count);
    for (size_t n = 0; n < count; n++) {
        keys[n] = ranking->corpus->keys[picks[n].row];
        values[whole ? picks[n].row : n] = seed(picks, count, n);
    }
    g_autoptr(lk_web) own = whole ? nullptr : weave(plan, keys, count, inquiry->threads);
    lk_web_diffuse(whole ? lk_corpus_keep(corpus, &shared, inquiry) : own, values);

    g_autofree float *scores = g_new(float, count);
    for (size_t n = 0; n < count; n++)
        scores[n] = values[whole ? picks[n].row : n];
    lk_ranking_rescore(ranking, scores, count);
    return true;
}

const lk_reranker lk_reranker_diffusion = {
    .choice = {"diffusion", "lift what is near the best results, and what is near that"},
    .shortlist = 1000,
    .run = run,
};
