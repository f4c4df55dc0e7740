/* Lifts the results that show the very thing that an example does. The score is the number of
 * keypoints that match and agree on one map, so results with too few to count keep their order. */
#include "base/pool.h"
#include "search/gallery.h"
#include "search/inquiry.h"

typedef struct {
    size_t points;
    lk_box box;
} sighting;

typedef struct {
    const lk_inquiry *inquiry;
    const lk_ranking *ranking;
    GPtrArray *examples; /* the lk_landmarks of each of the inquiry's */
    float *scores;
    sighting *sightings; /* of the wanted example that matches best */
} verification;

static bool verify(size_t place, [[maybe_unused]] unsigned worker, void *context)
{
    verification *v = context;
    lk_key key = lk_ranking_key(v->ranking, place);
    g_autoptr(lk_landmarks) result =
        lk_gallery_item(v->inquiry->plan->gallery, key.item, key.seconds);
    for (guint n = 0; n < v->examples->len; n++) {
        const lk_landmarks *example = v->examples->pdata[n];
        lk_overlap overlap = lk_landmarks_match(example, result, nullptr);
        if (!overlap.verified)
            continue;
        bool wanted = g_array_index(v->inquiry->examples, lk_example_file, n).wanted;
        v->scores[place] += (wanted ? 1.0F : -1.0F) * (float)overlap.agreeing;
        if (wanted && overlap.agreeing > v->sightings[place].points)
            v->sightings[place] =
                (sighting){overlap.agreeing, lk_landmarks_locate(example, result, overlap.map)};
    }
    return true;
}

static void explain(void *by_item, [[maybe_unused]] lk_results *results, lk_hit *hit)
{
    const sighting *seen = g_hash_table_lookup(by_item, GSIZE_TO_POINTER(hit->item));
    if (seen) {
        hit->points = seen->points;
        hit->box = seen->box;
    }
}

static lk_explainer explainer_of(const verification *v, size_t count)
{
    GHashTable *by_item = g_hash_table_new(nullptr, nullptr);
    for (size_t place = 0; place < count; place++)
        g_hash_table_insert(by_item, GSIZE_TO_POINTER(lk_ranking_key(v->ranking, place).item),
                            &v->sightings[place]);
    return (lk_explainer){explain, by_item, (GDestroyNotify)g_hash_table_unref};
}

static bool run(lk_inquiry *inquiry, lk_ranking *ranking, lk_error *error)
{
    if (!inquiry->examples->len)
        return lk_fail(error, LK_ERROR_USAGE, "geometry needs an example picture to compare with");
    g_autoptr(GPtrArray) examples =
        g_ptr_array_new_with_free_func((GDestroyNotify)lk_landmarks_unref);
    for (guint n = 0; n < inquiry->examples->len; n++) {
        const lk_example_file *example = &g_array_index(inquiry->examples, lk_example_file, n);
        g_ptr_array_add(examples, lk_gallery_example(inquiry->plan->gallery, example, error));
        if (!examples->pdata[n])
            return false;
    }
    size_t count = MIN(ranking->picks->len, inquiry->plan->options.shortlist);
    g_autofree float *scores = g_new0(float, count);
    verification v = {inquiry, ranking, examples, scores, g_new0(sighting, count)};
    g_ptr_array_add(inquiry->blocks, v.sightings);
    lk_parallel(inquiry->threads, count, verify, &v);
    lk_explainer explainer = explainer_of(&v, count);
    g_array_append_val(inquiry->explainers, explainer);
    lk_ranking_rescore(ranking, scores, count);
    return true;
}

const lk_reranker lk_reranker_geometry = {
    .choice = {"geometry", "lift other views of the same object, verified by their keypoints"},
    .shortlist = 100,
    .run = run,
};
