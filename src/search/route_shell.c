/* k-means and B+ trees: the tuned shell, with whatever of it the caller overrides. */
#include "search/clustering.h"
#include "search/route.h"
#include "search/shell.h"

static float given_or(const double *given, float tuned)
{
    return given ? (float)*given : tuned;
}

static void search_shell(const lk_term *term, const lk_search_options *options, lk_ranking *ranking)
{
    const lk_clusters *clusters = lk_clustering_of(term);
    if (!clusters)
        return;
    lk_shell tuned = clusters->state.shell;
    lk_shell shell = {given_or(options->c_same, tuned.c_same),
                      given_or(options->c_diff, tuned.c_diff),
                      given_or(options->reach, tuned.reach)};
    lk_shell_search(term, clusters, shell, ranking);
}

const lk_route lk_route_shell = {
    .choice = {"shell", "approximate: a shell of each near cluster, from its B+ tree"},
    .suits = lk_clustering_suits,
    .run = search_shell,
};
