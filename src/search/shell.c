/* A row x near the query q is about as far from a centre as q is: the triangle inequality gives
 * |d(x, centre) - d(q, centre)| <= d(q, x). So the rows worth measuring lie in a shell around each
 * centre, which is one range of its tree. */
#include "search/shell.h"

typedef struct {
    const lk_ranking *ranking;
    GArray *rows;
    size_t met; /* hidden rows included */
} haul;

static void take(haul *h, lk_range run, lk_window except)
{
    while (lk_range_next(&run))
        for (const lk_entry *entry = run.entries; entry < run.entries + run.count; entry++) {
            if (lk_window_holds(except, entry->key))
                continue;
            h->met++;
            if (lk_ranking_admits(h->ranking, entry->row))
                g_array_append_val(h->rows, entry->row);
        }
}

static lk_pick *rank_clusters(const lk_clusters *clusters, lk_descriptor query)
{
    const lk_coding *form = clusters->metric->form;
    if (!form)
        return lk_clusters_rank(clusters, query.data);
    g_autofree float *converted = g_malloc(form->size(query.size));
    form->encode(query, converted);
    return lk_clusters_rank(clusters, converted);
}

void lk_shell_search(const lk_term *term, const lk_clusters *clusters, lk_shell shell,
                     lk_ranking *ranking)
{
    g_autofree lk_pick *order = rank_clusters(clusters, term->query);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    haul h = {ranking, rows, 0};
    for (size_t n = 0; n < clusters->state.count; n++) {
        lk_window window = lk_shell_window(shell, order, n);
        if (lk_window_is_open(window))
            take(&h, lk_btree_range(clusters->forest, order[n].row, window.low, window.high),
                 LK_SHUT_WINDOW);
    }
    /* A filter must cost neither results nor much of their quality, so whole clusters make up for
     * the rows that it hides. */
    size_t enough = MAX(ranking->limit, h.met / 2);
    for (size_t n = 0; n < clusters->state.count && rows->len < enough; n++)
        take(&h, lk_clusters_members(clusters, order[n].row), lk_shell_window(shell, order, n));

    ranking->examined += clusters->state.count;
    lk_term_examine(term, (const void *)rows->data, rows->len, ranking);
}
