/* Groups grow in rounds, as in Boruvka's spanning tree. Each specimen puts up its likeliest
 * candidate from another group; those pairs are judged together; and the true ones are joined. A
 * group of n thus costs about n verdicts, not n^2, and a specimen gives up after a few false ones.
 */
#include "dupes/linking.h"

#include "base/partition.h"
#include "base/path.h"
#include "base/pool.h"
#include "dupes/shortlist.h"

enum {
    PATIENCE = 5,       /* false candidates that a specimen puts up */
    GROUP_PATIENCE = 4, /* and that two groups have between them */
};

typedef struct {
    lk_shortlist list;
    uint8_t next, misses;
    bool stale; /* its group has grown since the list was drawn up */
} suitor;

typedef struct {
    lk_court *court;
    lk_clans *clans;
    lk_kinship wanted;
    const lk_star_table *table;
    suitor *suitors;
    GArray *due;        /* the specimens that need a new list */
    uint32_t *firsts;   /* the groups as this round began */
    GHashTable *misses; /* by pair of groups */
} linking;

static bool draw_up(size_t task, unsigned worker, void *context)
{
    const linking *l = context;
    uint32_t n = g_array_index(l->due, uint32_t, task);
    lk_desk *desk = l->court->benches[worker].desk;
    lk_desk_clear(desk);
    l->suitors[n] =
        (suitor){lk_shortlist_for(l->table, n, l->firsts, desk), .misses = l->suitors[n].misses};
    return lk_court_step(l->court);
}

static int64_t groups_of(const linking *l, lk_pair pair)
{
    uint32_t a = l->firsts[pair.a], b = l->firsts[pair.b];
    return (int64_t)MIN(a, b) * l->clans->count + MAX(a, b);
}

static int misses_between(const linking *l, int64_t groups)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(l->misses, &groups));
}

/* Moves on to the specimen's next candidate that could still be joined to it. False if none is. */
static bool find_candidate(linking *l, uint32_t n, lk_pair *pair)
{
    suitor *s = &l->suitors[n];
    for (; s->next < s->list.count && s->misses < PATIENCE; s->next++) {
        *pair = (lk_pair){n, s->list.specimens[s->next]};
        if (lk_clans_may_join(l->clans, *pair) &&
            misses_between(l, groups_of(l, *pair)) < GROUP_PATIENCE)
            return true;
        s->stale |= l->firsts[pair->a] == l->firsts[pair->b];
    }
    /* A full list may have crowded out others. */
    if (s->stale && s->list.count == LK_SHORTLIST && s->misses < PATIENCE)
        g_array_append_val(l->due, n);
    return false;
}

/* A pair waits if the others, should they prove true, would join it anyway. */
static GArray *propose(linking *l)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(lk_pair));
    g_autofree uint32_t *hoped = g_memdup2(l->firsts, l->clans->count * sizeof *hoped);
    lk_pair pair;
    for (uint32_t n = 0; n < l->clans->count; n++)
        if (find_candidate(l, n, &pair) &&
            lk_partition_find(hoped, pair.a) != lk_partition_find(hoped, pair.b)) {
            lk_partition_join(hoped, pair.a, pair.b);
            g_array_append_val(pairs, pair);
        }
    return pairs;
}

static void settle(linking *l, lk_pair pair)
{
    if (lk_court_verdict(l->court, pair).kinship >= l->wanted) {
        lk_clans_join(l->clans, pair);
        return;
    }
    int64_t groups = groups_of(l, pair);
    g_hash_table_insert(l->misses, g_memdup2(&groups, sizeof groups),
                        GINT_TO_POINTER(misses_between(l, groups) + 1));
    l->suitors[pair.a].next++;
    l->suitors[pair.a].misses++;
}

static bool play_round(linking *l, bool *more)
{
    g_autofree uint32_t *firsts = lk_clans_firsts(l->clans);
    l->firsts = firsts;
    lk_meter_start(&l->court->meter, "matching", l->due->len);
    if (!lk_parallel(l->court->threads, l->due->len, draw_up, l))
        return false;
    g_array_set_size(l->due, 0);
    g_autoptr(GArray) pairs = propose(l);
    if (!lk_court_hear(l->court, pairs))
        return false;
    for (guint n = 0; n < pairs->len; n++)
        settle(l, g_array_index(pairs, lk_pair, n));
    *more = pairs->len || l->due->len;
    return true;
}

bool lk_link_kin(lk_court *court, lk_kinship wanted, lk_clans *clans)
{
    g_autoptr(lk_star_table) table = lk_star_table_new(court->collection, wanted);
    g_autofree suitor *suitors = g_new0(suitor, clans->count);
    g_autoptr(GArray) due = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) misses =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    for (uint32_t n = 0; n < clans->count; n++)
        if (court->collection->specimens[n].asked)
            g_array_append_val(due, n);
    linking l = {court, clans, wanted, table, suitors, due, nullptr, misses};
    for (bool more = true; more;)
        if (!play_round(&l, &more))
            return false;
    return true;
}

/* For each stem that a RAW file has, its specimen. */
static GHashTable *find_raws(const lk_collection *c)
{
    GHashTable *raws = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (const lk_specimen *s = c->specimens; s < c->specimens + c->count; s++)
        for (uint32_t n = 0; s->raw && n < s->holder_count; n++)
            g_hash_table_insert(raws, lk_path_stem(s->holders[n].name), (void *)s);
    return raws;
}

/* A camera may render and crop the two differently, so any kinship will do, or the same moment. */
bool lk_link_raw_pairs(lk_court *court, lk_clans *clans)
{
    const lk_collection *c = court->collection;
    g_autoptr(GHashTable) raws = find_raws(c);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(lk_pair));
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    for (uint32_t n = 0; n < c->count && g_hash_table_size(raws); n++)
        for (uint32_t i = 0; !c->specimens[n].raw && i < c->specimens[n].holder_count; i++) {
            g_autofree char *stem = lk_path_stem(c->specimens[n].holders[i].name);
            const lk_specimen *raw = g_hash_table_lookup(raws, stem);
            if (raw) {
                g_array_append_vals(pairs, &(lk_pair){raw - c->specimens, n}, 1);
                g_ptr_array_add(holders, &c->specimens[n].holders[i]);
            }
        }
    if (!lk_court_hear(court, pairs))
        return false;
    for (guint n = 0; n < pairs->len; n++) {
        lk_pair pair = g_array_index(pairs, lk_pair, n);
        int64_t taken = c->specimens[pair.a].taken;
        if (lk_court_verdict(court, pair).kinship != LK_UNRELATED ||
            (taken && taken == c->specimens[pair.b].taken)) {
            ((lk_holder *)holders->pdata[n])->beside_raw = true;
            lk_clans_join(clans, pair);
        }
    }
    return true;
}
