#include "dupes/clans.h"

#include "base/partition.h"

static void add_foes(lk_clans *clans, uint32_t first, const void *foes, guint count)
{
    if (!clans->foes[first])
        clans->foes[first] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(clans->foes[first], foes, count);
}

lk_clans *lk_clans_new(const lk_collection *collection)
{
    lk_clans *clans = g_new(lk_clans, 1);
    *clans =
        (lk_clans){collection->count, lk_partition_new(collection->count),
                   g_new0(GArray *, collection->count), g_array_new(FALSE, FALSE, sizeof(lk_pair))};
    for (guint n = 0; n < collection->dismissed->len; n++) {
        lk_pair pair = g_array_index(collection->dismissed, lk_pair, n);
        add_foes(clans, pair.a, &pair.b, 1);
        add_foes(clans, pair.b, &pair.a, 1);
    }
    return clans;
}

void lk_clans_free(lk_clans *clans)
{
    if (!clans)
        return;
    for (uint32_t n = 0; n < clans->count; n++)
        g_clear_pointer(&clans->foes[n], g_array_unref);
    g_free(clans->foes);
    g_free(clans->parents);
    g_array_unref(clans->links);
    g_free(clans);
}

static lk_pair firsts_of(lk_clans *clans, lk_pair pair)
{
    uint32_t a = lk_partition_find(clans->parents, pair.a),
             b = lk_partition_find(clans->parents, pair.b);
    return (lk_pair){MIN(a, b), MAX(a, b)};
}

bool lk_clans_may_join(lk_clans *clans, lk_pair pair)
{
    lk_pair firsts = firsts_of(clans, pair);
    const GArray *foes = clans->foes[firsts.b] ? clans->foes[firsts.a] : nullptr;
    for (guint n = 0; foes && n < foes->len; n++)
        if (lk_partition_find(clans->parents, g_array_index(foes, uint32_t, n)) == firsts.b)
            return false;
    return firsts.a != firsts.b;
}

bool lk_clans_join(lk_clans *clans, lk_pair pair)
{
    if (!lk_clans_may_join(clans, pair))
        return false;
    lk_pair firsts = firsts_of(clans, pair);
    g_autoptr(GArray) inherited = g_steal_pointer(&clans->foes[firsts.b]);
    if (inherited)
        add_foes(clans, firsts.a, inherited->data, inherited->len);
    lk_partition_join(clans->parents, pair.a, pair.b);
    g_array_append_val(clans->links, pair);
    return true;
}

uint32_t *lk_clans_firsts(lk_clans *clans)
{
    uint32_t *firsts = g_new(uint32_t, clans->count);
    for (uint32_t n = 0; n < clans->count; n++)
        firsts[n] = lk_partition_find(clans->parents, n);
    return firsts;
}
