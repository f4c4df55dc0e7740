#include "dupes/report.h"

#include "base/arena.h"
#include "dupes/relation.h"
#include "dupes/spare.h"

/* One file of a group. */
typedef struct {
    uint32_t group, specimen;
    lk_contender file;
    const lk_contender *head; /* of its family */
    const char *linked_to;    /* a better name of the same file, or NULL */
    bool has_links;
} entry;

typedef struct {
    lk_court *court;
    const lk_relative *relatives;
    const bool *dismissed; /* for each specimen: its identical files are not to be told of */
    lk_assessor *assessor; /* NULL unless spare files are sought */
    lk_dupes *dupes;
} writing;

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Family by family, each in order of merit, its head first. */
static int by_merit(const void *p, const void *q)
{
    const entry *a = p, *b = q;
    if (a->group != b->group)
        return compare(a->group, b->group);
    return a->head != b->head ? lk_compare_contenders(a->head, b->head, nullptr)
                              : lk_compare_contenders(&a->file, &b->file, nullptr);
}

static guint hash_inode(const void *e)
{
    return (guint)((const entry *)e)->file.holder->inode;
}

static gboolean is_same_file(const void *p, const void *q)
{
    const entry *a = p, *b = q;
    return a->specimen == b->specimen && a->file.holder->inode == b->file.holder->inode &&
           a->file.holder->device == b->file.holder->device;
}

static void find_links(GArray *entries)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_inode, is_same_file);
    for (guint n = 0; n < entries->len; n++) {
        entry *e = &g_array_index(entries, entry, n), *better = g_hash_table_lookup(seen, e);
        if (better) {
            e->linked_to = better->file.holder->name;
            e->has_links = better->has_links = true;
        } else {
            g_hash_table_add(seen, e);
        }
    }
}

static GArray *list_entries(const writing *w, lk_clans *clans, lk_sidecars *sidecars)
{
    g_autofree uint32_t *firsts = lk_clans_firsts(clans), *sizes = g_new0(uint32_t, clans->count);
    for (uint32_t n = 0; n < clans->count; n++)
        sizes[firsts[n]] += w->dismissed[n] ? 1 : w->relatives[n].best.specimen->holder_count;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(entry));
    for (uint32_t n = 0; n < clans->count; n++) {
        const lk_relative *r = &w->relatives[n];
        for (uint32_t i = 0; sizes[firsts[n]] > 1 && i < r->best.specimen->holder_count; i++) {
            entry e = {firsts[n], n,
                       lk_contender_for(r->best, &r->best.specimen->holders[i], sidecars),
                       .head = &w->relatives[r->head].best};
            g_array_append_val(entries, e);
        }
    }
    g_array_sort(entries, by_merit);
    find_links(entries);
    return entries;
}

/* Another file of the same bytes that stays, as the head of its family or as a reference. */
static const lk_holder *kept_twin(const writing *w, const entry *e)
{
    const lk_holder *best = w->relatives[e->specimen].best.holder;
    return best != e->file.holder && (best == e->head->holder || best->reference) ? best : nullptr;
}

/* Sets the relation, and returns the name of the file that it is to. */
static const char *relate(const writing *w, const entry *e, const entry *keeper, lk_copy *copy)
{
    const lk_relative *r = &w->relatives[e->specimen];
    const lk_contender *via = &w->relatives[r->via].best;
    const lk_holder *file = e->file.holder;
    if (e->linked_to) {
        copy->relation = file->linked ? "symbolic link" : "hard link";
        return e->linked_to;
    }
    if (file == e->head->holder) {
        copy->relation = e == keeper ? "keep" : "similar";
        return keeper->file.holder->name;
    }
    const lk_holder *twin = kept_twin(w, e);
    if (twin) {
        copy->relation = "same bytes";
        return twin->name;
    }
    if (file->beside_raw)
        copy->relation = "raw pair";
    else
        copy->relation =
            lk_relation_name(lk_court_verdict(w->court, (lk_pair){r->via, e->specimen}),
                             via->specimen, e->file.specimen);
    return via->holder->name;
}

/* Whether the file takes space that its family could do without. */
static bool is_waste(const entry *e)
{
    const lk_holder *file = e->file.holder;
    bool only_raw = e->file.specimen->raw && e->file.specimen != e->head->specimen;
    return file != e->head->holder && !e->linked_to && !file->linked && !file->beside_raw &&
           !file->reference && !only_raw;
}

static bool is_spare(const writing *w, const entry *e)
{
    const lk_holder *twin = kept_twin(w, e);
    return w->assessor && twin && is_waste(e) && !e->has_links && !e->file.sidecar &&
           !w->dismissed[e->specimen] &&
           lk_is_redundant(w->assessor, e->file.holder->name, twin->name);
}

/* Whether the file would have been the one to keep, had it been among the references. */
static bool is_upgrade(const entry *e, const entry *keeper)
{
    lk_holder promoted = *e->file.holder;
    promoted.reference = true;
    lk_contender rival = e->file;
    rival.holder = &promoted;
    return keeper->file.holder->reference && !rival.specimen->reference &&
           lk_compare_contenders(&rival, &keeper->file, nullptr) < 0;
}

static lk_copy_group write_group(const writing *w, const entry *entries, size_t count)
{
    lk_copy *files = lk_arena_keep(w->dupes, g_new(lk_copy, count));
    lk_copy_group group = {files, count, nullptr, 0};
    lk_compare_contenders(&entries[0].file, &entries[1].file, &group.why);
    for (size_t n = 1; n < count; n++)
        if (entries[n].head == entries->head && is_upgrade(&entries[n], entries))
            group.why = "it is the one you already have, but another here may be better";
    for (size_t n = 0; n < count; n++) {
        const lk_contender *c = &entries[n].file;
        files[n] = (lk_copy){
            .name = lk_arena_copy(w->dupes, c->holder->name),
            .item = c->specimen->item,
            .width = c->specimen->width,
            .height = c->specimen->height,
            .size = (uint64_t)c->holder->size,
            .offline = c->holder->offline,
            .spare = is_spare(w, &entries[n]),
        };
        const char *other = relate(w, &entries[n], entries, &files[n]);
        files[n].via =
            other == entries->file.holder->name ? nullptr : lk_arena_copy(w->dupes, other);
        group.waste += is_waste(&entries[n]) ? files[n].size : 0;
    }
    return group;
}

/* A reference, if there is one, comes first. */
static bool answers_the_question(const writing *w, const entry *entries, size_t count)
{
    bool asked = false;
    for (size_t n = 0; n < count; n++)
        asked |= !entries[n].file.holder->reference;
    return !w->court->collection->against || (asked && entries->file.holder->reference);
}

static int by_keeper(const void *a, const void *b)
{
    return strcmp(((const lk_copy_group *)a)->files->name, ((const lk_copy_group *)b)->files->name);
}

static bool write_groups(const writing *w, const GArray *listed)
{
    const entry *entries = (const void *)listed->data;
    lk_copy_group *groups = lk_arena_keep(w->dupes, g_new(lk_copy_group, listed->len / 2 + 1));
    w->dupes->groups = groups;
    lk_meter_start(&w->court->meter, "grouping", listed->len);
    for (size_t start = 0, end = 1; start < listed->len; end++) {
        if (!lk_court_step(w->court))
            return false;
        if (end < listed->len && entries[end].group == entries[start].group)
            continue;
        if (answers_the_question(w, entries + start, end - start)) {
            groups[w->dupes->count] = write_group(w, entries + start, end - start);
            w->dupes->waste += groups[w->dupes->count++].waste;
        }
        start = end;
    }
    qsort(groups, w->dupes->count, sizeof *groups, by_keeper);
    return true;
}

lk_dupes *lk_report_dupes(lk_court *court, lk_clans *clans, const lk_relative *relatives,
                          lk_sidecars *sidecars, bool find_spare)
{
    const lk_collection *c = court->collection;
    g_autofree bool *dismissed = g_new0(bool, c->count);
    for (guint n = 0; n < c->dismissed->len; n++) {
        lk_pair pair = g_array_index(c->dismissed, lk_pair, n);
        dismissed[pair.a] |= pair.a == pair.b;
    }
    g_autoptr(lk_assessor) assessor = find_spare ? lk_assessor_new(c->db) : nullptr;
    writing w = {court, relatives, dismissed, assessor, lk_arena_new(sizeof(lk_dupes))};
    *w.dupes =
        (lk_dupes){.files = c->holders->len, .undescribed = c->undescribed, .stale = c->stale};
    g_autoptr(GArray) entries = list_entries(&w, clans, sidecars);
    if (!write_groups(&w, entries))
        g_clear_pointer(&w.dupes, lk_arena_free);
    return w.dupes;
}
