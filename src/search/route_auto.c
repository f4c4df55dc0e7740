/* The fastest way to the scan's answer. A short code of each row gives a bound on its distance
 * for a fraction of the work, and few rows have bounds low enough to need the descriptor itself. */
#include "search/route.h"

static void screen_and_refine(const lk_term *term, const lk_search_options *options,
                              lk_ranking *ranking)
{
    bool wants_few = options->bounded || ranking->limit < term->corpus->count / 4;
    g_autofree float *bounds = wants_few ? lk_term_bounds(term) : NULL;
    if (bounds)
        lk_ranking_refine(ranking, bounds, lk_term_measure, term);
    else
        lk_route_scan.run(term, options, ranking);
}

const lk_route lk_route_auto = {
    .choice = {"auto", "exact: the fastest way to the answer that scan gives"},
    .run = screen_and_refine,
};
