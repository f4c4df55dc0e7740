/* Three sieves, each finer and slower than the last: Hamming distances between image bits, the
 * earth mover's distance over region bits, and the true distance. So a neighbour can be missed, but
 * every distance reported is the scan's. */
#include "metric/emd.h"
#include "search/route.h"

#include <math.h>

enum {
    FEWEST_CANDIDATES = 96,
    CANDIDATES_A_RESULT = 8,
    FINALISTS_A_RESULT = 3,
};

static bool suits(const lk_term *term, lk_error *error)
{
    return lk_route_needs(&lk_route_bits, term, "regions", &lk_metric_emd, error);
}

/* The value that `want` of the values are at or below. All that tie with it go through a sieve, so
 * that the order of indexing has no say. */
static float cutoff(const float *values, size_t count, size_t want)
{
    g_autofree lk_pick *least = g_new(lk_pick, MIN(want, count));
    return lk_select_least(values, count, want, INFINITY, least) < want ? INFINITY
                                                                        : least[want - 1].value;
}

static GArray *sift_by_image_bits(const lk_term *term, const lk_ranking *ranking, size_t want)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree float *values = lk_term_screen(term, &lk_screen_image_bits);
    if (!values)
        return rows;
    lk_ranking_mask(ranking, values);
    size_t count = term->corpus->count;
    float most = cutoff(values, count, want);
    for (uint32_t row = 0; row < count; row++)
        if (values[row] <= most)
            g_array_append_val(rows, row);
    return rows;
}

/* Moves the rows that pass to the front, and counts them. */
static size_t sift_by_region_bits(const lk_term *term, uint32_t *rows, size_t count, size_t want)
{
    if (count <= want)
        return count;
    g_autofree float *values = g_new(float, count);
    lk_corpus_measure(term->corpus, &lk_metric_region_bits, term->query, rows, count, values);
    float most = cutoff(values, count, want);
    size_t passed = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] <= most)
            rows[passed++] = rows[i];
    return passed;
}

static void sift(const lk_term *term, const lk_search_options *options, lk_ranking *ranking)
{
    (void)options;
    size_t want = MAX(FEWEST_CANDIDATES, CANDIDATES_A_RESULT * ranking->limit);
    g_autoptr(GArray) candidates = sift_by_image_bits(term, ranking, want);
    uint32_t *rows = (void *)candidates->data;
    size_t finalists = sift_by_region_bits(term, rows, candidates->len,
                                           want * FINALISTS_A_RESULT / CANDIDATES_A_RESULT);
    lk_term_examine(term, rows, finalists, ranking);
    ranking->examined += candidates->len - finalists; /* an EMD was solved for these too */
}

const lk_route lk_route_bits = {
    .choice = {"bits", "approximate, for regions: screens by bit vectors"},
    .suits = suits,
    .run = sift,
};
