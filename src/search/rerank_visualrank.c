/* Orders the best results by VisualRank. The walk must not lose sight of the query, or any crowd of
 * like pictures would take the search over. So it jumps to the examples, which lifts what is linked
 * to them even through others; with no example, it jumps more often to the higher results. */
#include "base/pool.h"
#include "search/gallery.h"
#include "search/inquiry.h"
#include "search/visualrank.h"

constexpr double half_place = 10; /* the result there is jumped to half as often as the first */

typedef struct {
    lk_gallery *gallery;
    const lk_ranking *ranking;
    GPtrArray *pictures;
} shortlist;

static bool fetch(size_t place, [[maybe_unused]] unsigned worker, void *context)
{
    shortlist *list = context;
    lk_key key = lk_ranking_key(list->ranking, place);
    list->pictures->pdata[place] = lk_gallery_item(list->gallery, key.item, key.seconds);
    return true;
}

/* The lk_landmarks of the first `count` results, then those of the wanted examples. */
static GPtrArray *gather(const lk_inquiry *inquiry, const lk_ranking *ranking, size_t count)
{
    lk_gallery *gallery = inquiry->plan->gallery;
    GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)lk_landmarks_unref);
    g_ptr_array_set_size(pictures, (int)count);
    lk_parallel(inquiry->threads, count, fetch, &(shortlist){gallery, ranking, pictures});
    for (guint n = 0; n < inquiry->examples->len; n++) {
        const lk_example_file *example = &g_array_index(inquiry->examples, lk_example_file, n);
        lk_landmarks *landmarks =
            example->wanted ? lk_gallery_example(gallery, example, nullptr) : nullptr;
        if (landmarks)
            g_ptr_array_add(pictures, landmarks);
    }
    return pictures;
}

/* Results that tie share a place. */
static double *jumps_for(const lk_ranking *ranking, size_t results, size_t pictures)
{
    const lk_pick *picks = (const void *)ranking->picks->data;
    double *jumps = g_new0(double, pictures);
    for (size_t n = results; n < pictures; n++)
        jumps[n] = 1;
    for (size_t n = 0, place = 0; pictures == results && n < results; n++) {
        place = picks[n].value == picks[place].value ? place : n;
        jumps[n] = 1 / (half_place + (double)place);
    }
    return jumps;
}

static bool run(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error)
{
    const lk_search_options *options = &inquiry->plan->options;
    size_t count = MIN(ranking->picks->len, options->shortlist);
    if (count > LK_MOST_RANKED)
        return lk_fail(error, LK_ERROR_LIMIT, "visualrank takes a shortlist of at most %d",
                       LK_MOST_RANKED);
    g_autoptr(GPtrArray) pictures = gather(inquiry, ranking, count);
    g_autoptr(GArray) links = lk_links_find((const lk_landmarks **)pictures->pdata, pictures->len,
                                            inquiry->threads, &(lk_meter){}, nullptr);
    g_autofree double *jumps = jumps_for(ranking, count, pictures->len);
    g_autofree double *ranks = g_new(double, pictures->len);
    lk_visualrank(links, jumps, options->alpha, pictures->len, ranks);
    g_autofree float *scores = g_new(float, count);
    for (size_t n = 0; n < count; n++)
        scores[n] = (float)ranks[n];
    lk_ranking_rescore(ranking, scores, count);
    return true;
}

const lk_reranker lk_reranker_visualrank = {
    .choice = {"visualrank", "lift the results that show the same thing as many others"},
    .shortlist = 100,
    .run = run,
};
