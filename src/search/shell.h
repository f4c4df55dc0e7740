/* Searching a shell of each cluster near the query. */
#pragma once

#include "search/clusters.h"
#include "search/term.h"

#include <math.h>

/* k-means alone. */
#define LK_NEAREST_CLUSTER ((lk_shell){.c_same = INFINITY})

/* The keys that are examined in one cluster. */
typedef struct {
    float low, high;
} lk_window;

#define LK_SHUT_WINDOW ((lk_window){1, 0})

/* For the n-th cluster of `order`, which is from lk_clusters_rank. Shut if it is out of reach. */
static inline lk_window lk_shell_window(lk_shell shell, const lk_pick *order, size_t n)
{
    float d = order[n].value;
    if (n == 0)
        return (lk_window){d - shell.c_same, d + shell.c_same};
    /* No multiple of 0 reaches anywhere, so a query that is a centre goes by the next. */
    float least = order[0].value > 0 ? order[0].value : order[1].value;
    return d <= shell.reach * least ? (lk_window){d - shell.c_diff, d + shell.c_diff}
                                    : LK_SHUT_WINDOW;
}

static inline bool lk_window_is_open(lk_window window)
{
    return window.low <= window.high;
}

static inline bool lk_window_holds(lk_window window, float key)
{
    return window.low <= key && key <= window.high;
}

/* Offers the ranking the rows in the shell, and more if these are too few. The distances to the
 * centres count as examined. */
void lk_shell_search(const lk_term *term, const lk_clusters *clusters, lk_shell shell,
                     lk_ranking *ranking);
