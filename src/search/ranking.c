#include "search/ranking.h"

#include "feature/method.h"

#include <math.h>

enum {
    SMALLEST_BATCH = 4,
    FIRST_ROUND = 64,
};

lk_ranking lk_ranking_start(const lk_corpus *corpus, size_t limit, float within, lk_bar bar)
{
    return (lk_ranking){.corpus = corpus,
                        .limit = CLAMP(limit, 1, corpus->count + 1),
                        .bar = bar,
                        .ceiling = within,
                        .picks = g_array_new(FALSE, FALSE, sizeof(lk_pick))};
}

void lk_ranking_clear(lk_ranking *ranking)
{
    g_clear_pointer(&ranking->picks, g_array_unref);
}

/* Of sorted picks, keeps each item's best, and of equals its earliest. Returns how many stay. */
static size_t collapse(const lk_key *keys, lk_pick *picks, size_t count)
{
    g_autoptr(GHashTable) firsts = nullptr; /* the pick of each timed item */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        lk_key key = keys[picks[i].row];
        if (!isnan(key.seconds)) {
            firsts = firsts ? firsts : g_hash_table_new(nullptr, nullptr);
            lk_pick *first = g_hash_table_lookup(firsts, GINT_TO_POINTER(key.item));
            if (first && first->value == picks[i].value)
                first->row = MIN(first->row, picks[i].row);
            if (first)
                continue;
            g_hash_table_insert(firsts, GINT_TO_POINTER(key.item), &picks[kept]);
        }
        picks[kept++] = picks[i];
    }
    return kept;
}

void lk_ranking_settle(lk_ranking *ranking)
{
    lk_pick *picks = (void *)ranking->picks->data;
    size_t count = ranking->picks->len;
    if (count > ranking->settled) {
        lk_sort_picks(picks, count);
        const lk_stored_method *method = ranking->corpus->method;
        if (!method || method->kind != LK_KIND_ROW) /* whose rows are never timed */
            count = collapse(ranking->corpus->keys, picks, count);
    }
    if (count >= ranking->limit) {
        ranking->ceiling = picks[ranking->limit - 1].value;
        while (picks[count - 1].value > ranking->ceiling)
            count--;
    }
    ranking->settled = g_array_set_size(ranking->picks, (guint)count)->len;
}

void lk_ranking_offer(lk_ranking *ranking, const uint32_t *rows, const float *distances,
                      size_t count)
{
    ranking->examined += count;
    for (size_t i = 0; i < count;) {
        lk_pick admitted[FIRST_ROUND];
        guint held = 0;
        for (; i < count && held < FIRST_ROUND; i++) {
            lk_pick pick = {distances[i], rows ? rows[i] : (uint32_t)i};
            if (pick.value <= ranking->ceiling && lk_ranking_admits(ranking, pick.row))
                admitted[held++] = pick;
        }
        g_array_append_vals(ranking->picks, admitted, held);
        if (ranking->picks->len >= 2 * MAX(ranking->limit, ranking->settled) + FIRST_ROUND)
            lk_ranking_settle(ranking);
    }
}

void lk_ranking_propose(lk_ranking *ranking, uint32_t row, float distance)
{
    lk_ranking_offer(ranking, &row, &distance, 1);
    if (ranking->picks->len >= MAX(ranking->limit, ranking->settled + 1 + ranking->limit / 8))
        lk_ranking_settle(ranking);
}

void lk_ranking_rescore(lk_ranking *ranking, const float *scores, size_t count)
{
    size_t total = ranking->picks->len;
    g_autofree lk_pick *old = g_memdup2(ranking->picks->data, total * sizeof *old);
    lk_pick *picks = (void *)ranking->picks->data;
    for (size_t i = 0; i < count; i++)
        picks[i] = (lk_pick){0 - scores[i], (uint32_t)i};
    lk_sort_picks(picks, count);

    /* Names decide between equal values, so only picks that tie in both orders may get them. */
    float value = count ? picks->value : 0;
    for (size_t i = 0, before = 0; i < total; i++) {
        size_t place = i < count ? picks[i].row : i;
        bool tied = !i || (old[place].value == old[before].value &&
                           (i >= count || scores[place] == scores[before]));
        if (!tied)
            value =
                MAX(i < count ? picks[i].value : value, value + 1e-6F * MAX(fabsf(value), 1e-6F));
        picks[i] = (lk_pick){value, old[place].row};
        before = place;
    }
    ranking->scored = true;
}

bool lk_ranking_follow(lk_ranking *ranking, const lk_pick *next, size_t count,
                       lk_measure_fn measure, const void *context)
{
    g_autofree uint32_t *rows = g_new(uint32_t, count);
    g_autofree float *distances = g_new(float, count);
    for (size_t done = 0, size; done < count; done += size) {
        size_t batch = MAX(SMALLEST_BATCH, MAX(ranking->limit, ranking->settled) / 4);
        for (size = 0; size < MIN(batch, count - done); size++) {
            if (next[done + size].value > ranking->ceiling)
                break;
            rows[size] = next[done + size].row;
        }
        if (!size)
            return false;
        measure(context, rows, size, distances);
        lk_ranking_offer(ranking, rows, distances, size);
        lk_ranking_settle(ranking);
    }
    return true;
}

void lk_ranking_mask(const lk_ranking *ranking, float *values)
{
    for (size_t row = 0; row < ranking->corpus->count; row++)
        if (!lk_ranking_admits(ranking, row))
            values[row] = NAN;
}

void lk_ranking_refine(lk_ranking *ranking, float *bounds, lk_measure_fn measure,
                       const void *context)
{
    size_t count = ranking->corpus->count;
    if (ranking->corpus->view->hidden || ranking->bar.items)
        lk_ranking_mask(ranking, bounds);

    /* Sorting all the bounds would cost more than the few that are needed, so rounds take ever more
     * of the least. */
    for (size_t want = 2 * ranking->limit + FIRST_ROUND;; want *= 8) {
        g_autofree lk_pick *next = g_new(lk_pick, MIN(want, count));
        size_t found = lk_select_least(bounds, count, want, ranking->ceiling, next);
        if (!lk_ranking_follow(ranking, next, found, measure, context) || found < want)
            return;
        for (size_t i = 0; i < found; i++)
            bounds[next[i].row] = NAN;
    }
}
