#include "dupes/families.h"

/* A sidecar matters only in choosing among identical files, so other folders need not be read. */
lk_contender lk_contender_for(lk_contender specimen, const lk_holder *holder, lk_sidecars *sidecars)
{
    specimen.holder = holder;
    specimen.strayness = lk_strayness(holder->name);
    specimen.sidecar = specimen.specimen->holder_count > 1 &&
                       (holder->beside_raw || lk_has_sidecar(sidecars, holder->name));
    return specimen;
}

static lk_contender best_holder(const lk_specimen *s, lk_sidecars *sidecars)
{
    lk_contender best = lk_contender_for((lk_contender){.specimen = s}, s->holders, sidecars);
    for (uint32_t n = 1; n < s->holder_count; n++) {
        lk_contender rival = lk_contender_for(best, &s->holders[n], sidecars);
        best = lk_compare_contenders(&rival, &best, nullptr) < 0 ? rival : best;
    }
    return best;
}

static void note_edits(const lk_court *court, const GArray *pairs, lk_relative *relatives)
{
    for (guint n = 0; n < pairs->len; n++) {
        lk_pair pair = g_array_index(pairs, lk_pair, n);
        lk_note_edits(lk_court_verdict(court, pair), &relatives[pair.a].best.edits,
                      &relatives[pair.b].best.edits);
    }
}

/* Chooses the heads, and pairs each with the rest of its family. */
static GArray *choose_heads(lk_relative *relatives, const uint32_t *firsts, uint32_t count)
{
    for (uint32_t n = 0; n < count; n++) {
        uint32_t *head = &relatives[firsts[n]].head;
        if (firsts[n] == n ||
            lk_compare_contenders(&relatives[n].best, &relatives[*head].best, nullptr) < 0)
            *head = n;
    }
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(lk_pair));
    for (uint32_t n = 0; n < count; n++) {
        relatives[n].head = relatives[firsts[n]].head;
        if (relatives[n].head != n)
            g_array_append_vals(pairs, &(lk_pair){relatives[n].head, n}, 1);
    }
    return pairs;
}

/* Roots each tree of links at its head by peeling off leaves. A specimen's `via` is the exclusive
 * or of its neighbours, which, once all but one are peeled, is that one. */
static void follow_links(lk_relative *relatives, const lk_clans *clans)
{
    g_autofree uint32_t *degrees = g_new0(uint32_t, clans->count);
    for (guint n = 0; n < clans->links->len; n++) {
        lk_pair link = g_array_index(clans->links, lk_pair, n);
        relatives[link.a].via ^= link.b;
        relatives[link.b].via ^= link.a;
        degrees[link.a]++;
        degrees[link.b]++;
    }
    for (uint32_t n = 0; n < clans->count; n++)
        for (uint32_t leaf = n; degrees[leaf] == 1 && relatives[leaf].head != leaf;
             leaf = relatives[leaf].via) {
            relatives[relatives[leaf].via].via ^= leaf;
            degrees[relatives[leaf].via]--;
            degrees[leaf] = 0;
        }
}

lk_relative *lk_families_settle(lk_court *court, lk_clans *clans, lk_sidecars *sidecars)
{
    g_autofree uint32_t *firsts = lk_clans_firsts(clans);
    g_autofree lk_relative *relatives = g_new0(lk_relative, clans->count + 1);
    for (uint32_t n = 0; n < clans->count; n++)
        relatives[n].best = best_holder(&court->collection->specimens[n], sidecars);

    /* The links are only some of the pairs, so a first head may prove to be an edited copy. */
    g_autoptr(GArray) pairs = g_array_ref(clans->links);
    for (int pass = 0; pass < 2; pass++) {
        note_edits(court, pairs, relatives);
        g_array_unref(pairs);
        pairs = choose_heads(relatives, firsts, clans->count);
        if (!lk_court_hear(court, pairs))
            return nullptr;
    }
    follow_links(relatives, clans);
    for (uint32_t n = 0; n < clans->count; n++)
        if (relatives[n].head == n ||
            lk_court_verdict(court, (lk_pair){relatives[n].head, n}).kinship == LK_COPY)
            relatives[n].via = relatives[n].head;
    return g_steal_pointer(&relatives);
}
