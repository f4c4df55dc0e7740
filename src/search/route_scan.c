/* The reference: the full distance to every row that may be shown. */
#include "search/route.h"

static void scan(const lk_term *term, [[maybe_unused]] const lk_search_options *options,
                 lk_ranking *ranking)
{
    const lk_corpus *corpus = term->corpus;
    g_autofree uint32_t *rows = corpus->view->hidden ? g_new(uint32_t, corpus->count + 1) : nullptr;
    size_t count = rows ? 0 : corpus->count;
    for (uint32_t row = 0; rows && row < corpus->count; row++)
        if (lk_view_shows(corpus->view, corpus->keys[row].item))
            rows[count++] = row;
    lk_term_examine(term, rows, count, ranking);
}

const lk_route lk_route_scan = {
    .choice = {"scan", "exact: the full distance to every item"},
    .run = scan,
};
