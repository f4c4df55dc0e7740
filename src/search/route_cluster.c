/* k-means alone: all of the cluster whose centre is nearest the query. */
#include "search/clustering.h"
#include "search/route.h"
#include "search/shell.h"

static void search_cluster(const lk_term *term, [[maybe_unused]] const lk_search_options *options,
                           lk_ranking *ranking)
{
    const lk_clusters *clusters = lk_clustering_of(term);
    if (clusters)
        lk_shell_search(term, clusters, LK_NEAREST_CLUSTER, ranking);
}

const lk_route lk_route_cluster = {
    .choice = {"cluster", "approximate: the nearest k-means cluster alone"},
    .suits = lk_clustering_suits,
    .run = search_cluster,
};
