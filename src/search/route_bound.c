/* QBIC's filter. Images whose mean colours are far apart cannot have close histograms, so rows are
 * visited from the nearest mean colour outwards, until none that is left can get in. */
#include "metric/quadratic.h"
#include "search/route.h"

static bool suits(const lk_term *term, lk_error *error)
{
    return lk_route_needs(&lk_route_bound, term, "histogram", &lk_metric_quadratic, error);
}

static void filter(const lk_term *term, [[maybe_unused]] const lk_search_options *options,
                   lk_ranking *ranking)
{
    g_autofree float *bounds = lk_term_screen(term, &lk_screen_mean_colour);
    if (bounds)
        lk_ranking_refine(ranking, bounds, lk_term_measure, term);
}

const lk_route lk_route_bound = {
    .choice = {"bound", "exact, for histogram: skips images whose mean colour is too far off"},
    .suits = suits,
    .run = filter,
};
