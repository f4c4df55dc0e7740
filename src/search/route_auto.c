/* The fastest way to the scan's answer. A short code of each row gives a bound on its distance
 * for a fraction of the work, and few rows have bounds low enough to need the descriptor itself. */
#include "base/pool.h"
#include "search/route.h"
#include "search/sieve.h"
#include "search/space.h"

/* When this many queries meet this few vectors, reading the catalogue would outweigh the sweep. */
enum {
    MANY_QUERIES = 32,
    FEW_BYTES = 256 << 20,
};

typedef struct {
    lk_errand *errands;
    const lk_search_options *options;
} leftovers;

/* Any metric that has a bound, one query at a time. */
static bool screen_and_refine(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const leftovers *l = context;
    const lk_term *term = l->errands[task].term;
    lk_ranking *ranking = l->errands[task].ranking;
    if (l->errands[task].done)
        return true;
    bool wants_few = l->options->bounded || ranking->limit < term->corpus->count / 4;
    g_autofree float *bounds = wants_few ? lk_term_bounds(term) : nullptr;
    if (bounds)
        lk_ranking_refine(ranking, bounds, lk_term_measure, term);
    else
        lk_route_scan.run(term, l->options, ranking);
    return true;
}

static void run_many(lk_errand *errands, size_t count, const lk_search_options *options,
                     unsigned threads)
{
    lk_corpus *corpus = errands->term->corpus;
    bool copy = count >= MANY_QUERIES && corpus->count * corpus->method->size <= FEW_BYTES &&
                lk_space_of(errands->term, &(lk_space){});
    lk_sieve(errands, count, copy ? lk_originals_of(corpus) : nullptr, threads);
    size_t left = 0;
    for (size_t n = 0; n < count; n++)
        left += !errands[n].done;
    lk_parallel(MIN(threads, left), count, screen_and_refine, &(leftovers){errands, options});
}

const lk_route lk_route_auto = {
    .choice = {"auto", "exact: the fastest way to the answer that scan gives"},
    .run_many = run_many,
};
