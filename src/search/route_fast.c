/* Clusters and one-bit codes, with as much effort as the wanted recall takes. Where they cannot
 * promise that, or would gain nothing, the search is exact. */
#include "search/calibration.h"
#include "search/route.h"

enum {
    HIDDEN_SHARE = 16 /* the calibration holds while a filter hides at most one row in this many */
};

constexpr double usual_recall = 0.95;

static void *count_hidden(lk_corpus *corpus, [[maybe_unused]] const void *nothing)
{
    size_t *hidden = g_new0(size_t, 1);
    for (size_t row = 0; corpus->view->hidden && row < corpus->count; row++)
        *hidden += !lk_view_shows(corpus->view, corpus->keys[row].item);
    return hidden;
}

static bool shows_nearly_all(lk_corpus *corpus)
{
    static const lk_keepsake hidden = {count_hidden, g_free};
    return *(size_t *)lk_corpus_keep(corpus, &hidden, nullptr) <= corpus->count / HIDDEN_SHARE;
}

static void run_many(lk_errand *errands, size_t count, const lk_search_options *options,
                     unsigned threads)
{
    const lk_term *term = errands->term;
    size_t limit = errands->ranking->limit;
    double recall = options->recall ? options->recall : usual_recall;
    lk_space space;
    bool gains = lk_space_of(term, &space) && recall < 1 && !options->bounded &&
                 limit <= term->corpus->count / 64 && shows_nearly_all(term->corpus);
    const lk_atlas *atlas = gains ? lk_atlas_of(term->corpus, space) : nullptr;
    lk_effort effort;
    if (atlas && lk_effort_for(atlas, term, limit, recall, &effort))
        lk_voyage(atlas, effort, errands, count, threads);
    lk_route_auto.run_many(errands, count, options, threads);
}

const lk_route lk_route_fast = {
    .choice = {"fast", "approximate, for many vectors: finds at least the share given by --recall"},
    .run_many = run_many,
};
