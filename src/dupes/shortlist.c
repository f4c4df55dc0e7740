/* Multi-probe hashing. Each specimen's best signatures are filed under their key bits, taken in one
 * handedness so that a mirror image has the same key. A query looks under every key that its
 * doubtful bits allow, and each close signature there votes for its specimen.
 *
 * A bucket that thousands share, for a logo or for one picture saved many times, is read only about
 * the query's own place in it. That bounds the work, and still chains true copies together. */
#include "dupes/shortlist.h"

#include "base/select.h"

#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    PROBES = 1 << LK_DOUBTS,
    WINDOW = 32,   /* postings read from one bucket */
    HAND_BIT = 9,  /* an odd term among the keys */
    FULL_VOTE = 4, /* one from a crowded bucket counts 1 */
};

typedef struct {
    uint64_t key;
    uint32_t filed, asked; /* how many of a specimen's stars */
    int farthest;          /* bits in which signatures may differ */
    uint32_t quorum;       /* votes that put a specimen on the list */
} net;

static const net for_copies = {LK_KEY_TERMS, 64, 128, 8, 2 * FULL_VOTE};
static const net for_views = {LK_KEY_TERMS & UINT64_C(0x000001030f1f1f3c), 128, 128, 12, FULL_VOTE};

typedef struct __attribute__((packed, aligned(4))) {
    lk_signature signature;
    uint32_t specimen;
} posting;

struct lk_star_table {
    const lk_collection *collection;
    net net;
    int bits;          /* of a bucket's number */
    uint32_t *starts;  /* bucket b is from starts[b] to starts[b + 1] */
    posting *postings; /* in each bucket, by specimen */
};

/* Zeroed. Look-ups land all over the table, and in small pages each would miss the TLB. */
static void *allocate_table(size_t size)
{
    void *table = g_aligned_alloc(1, size, HUGE_PAGE);
    madvise(table, size, MADV_HUGEPAGE);
    return memset(table, 0, size);
}

static lk_signature right_handed(lk_signature signature)
{
    return signature >> HAND_BIT & 1 ? signature ^ LK_ODD_TERMS : signature;
}

static uint32_t bucket_of(const lk_star_table *t, lk_signature handed)
{
    return (uint32_t)((handed & t->net.key) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - t->bits));
}

/* Counts a specimen's postings into `starts`, or, once there is room for them, files them. */
static void file_specimen(lk_star_table *t, uint32_t n)
{
    const lk_specimen *s = &t->collection->specimens[n];
    if (t->collection->against && !s->reference)
        return;
    uint32_t stars = MIN(s->stars.count, t->net.filed);
    for (uint32_t i = 0; i < stars + (s->stars.whole != 0); i++) {
        lk_signature handed = right_handed(i < stars ? s->stars.signatures[i] : s->stars.whole);
        uint32_t *start = &t->starts[bucket_of(t, handed)];
        if (t->postings)
            t->postings[--*start] = (posting){handed, n};
        else
            ++*start;
    }
}

lk_star_table *lk_star_table_new(const lk_collection *collection, lk_kinship wanted)
{
    lk_star_table *t = g_new(lk_star_table, 1);
    *t = (lk_star_table){.collection = collection,
                         .net = wanted == LK_COPY ? for_copies : for_views};
    t->bits = (int)MIN(g_bit_storage((gulong)collection->count * t->net.filed), 28);
    size_t buckets = (size_t)1 << t->bits;
    t->starts = allocate_table((buckets + 1) * sizeof *t->starts);
    for (uint32_t n = 0; n < collection->count; n++)
        file_specimen(t, n);
    for (size_t b = 1; b <= buckets; b++)
        t->starts[b] += t->starts[b - 1];
    t->postings = allocate_table((t->starts[buckets] + 1) * sizeof *t->postings);
    for (uint32_t n = collection->count; n-- > 0;)
        file_specimen(t, n);
    return t;
}

void lk_star_table_free(lk_star_table *table)
{
    if (!table)
        return;
    g_aligned_free(table->starts);
    g_aligned_free(table->postings);
    g_free(table);
}

typedef struct {
    lk_signature signature; /* the query's own, in the handedness of the key */
    lk_signature key;
    uint32_t bucket;
    uint32_t worth;
} probe;

static probe make_probe(const lk_star_table *t, lk_signature signature, lk_signature flips,
                        uint32_t worth)
{
    lk_signature handed = right_handed(signature ^ flips);
    probe p = {handed ^ flips, handed & t->net.key, bucket_of(t, handed), worth};
    __builtin_prefetch(&t->starts[p.bucket]);
    return p;
}

/* A picture that is squashed, or too plain for keypoints, must get on the list by this alone. Any
 * one bit of its key may be wrong. */
static size_t plan_whole(const lk_star_table *t, lk_signature whole, probe *probes)
{
    size_t count = 0;
    uint32_t worth = t->net.quorum / FULL_VOTE;
    if (whole)
        probes[count++] = make_probe(t, whole, 0, worth);
    for (uint64_t rest = whole ? t->net.key : 0; rest; rest &= rest - 1)
        probes[count++] = make_probe(t, whole, rest & -rest, worth);
    return count;
}

static size_t plan_probes(const lk_star_table *t, const lk_constellation *c, probe *probes)
{
    size_t count = 0;
    for (uint32_t n = 0; n < MIN(c->count, t->net.asked); n++) {
        lk_signature flips[PROBES] = {};
        size_t ways = 1;
        for (int d = 0; d < LK_DOUBTS; d++) {
            lk_signature bit = (lk_signature)1 << (c->stars[n].doubts[d] % 64) & t->net.key;
            for (size_t way = 0; way < ways && bit; way++)
                flips[ways + way] = flips[way] ^ bit;
            ways <<= bit != 0;
        }
        for (size_t way = 0; way < ways; way++)
            probes[count++] = make_probe(t, c->signatures[n], flips[way], 1);
    }
    return count + plan_whole(t, c->whole, probes + count);
}

/* Drops the probes of empty buckets without a branch, and sends for the others' postings. */
static size_t keep_occupied(const lk_star_table *t, probe *probes, size_t count)
{
    size_t kept = 0;
    for (size_t n = 0; n < count; n++) {
        const uint32_t *start = &t->starts[probes[n].bucket];
        probes[kept] = probes[n];
        kept += start[0] != start[1];
    }
    for (size_t n = 0; n < kept; n++)
        __builtin_prefetch(&t->postings[t->starts[probes[n].bucket]]);
    return kept;
}

/* The first of the WINDOW postings of a crowded bucket that lie about `specimen`. */
static const posting *window_about(const posting *first, const posting *end, uint32_t specimen)
{
    const posting *low = first + WINDOW / 2, *high = end - WINDOW / 2;
    while (low < high) {
        const posting *middle = low + (high - low) / 2;
        if (middle->specimen < specimen)
            low = middle + 1;
        else
            high = middle;
    }
    return low - WINDOW / 2;
}

typedef struct {
    uint32_t specimen, votes;
} ballot;

static size_t collect(const lk_star_table *t, probe p, uint32_t specimen, const uint32_t *groups,
                      ballot *ballots)
{
    const posting *at = t->postings + t->starts[p.bucket],
                  *end = t->postings + t->starts[p.bucket + 1];
    bool crowded = end - at > WINDOW;
    if (crowded) {
        at = window_about(at, end, specimen);
        end = at + WINDOW;
    }
    size_t count = 0;
    for (; at < end; at++)
        if ((at->signature & t->net.key) == p.key &&
            __builtin_popcountll(at->signature ^ p.signature) <= t->net.farthest &&
            groups[at->specimen] != groups[specimen] &&
            !(count && ballots[count - 1].specimen == at->specimen))
            ballots[count++] = (ballot){at->specimen, p.worth * (crowded ? 1 : FULL_VOTE)};
    return count;
}

static int by_specimen(const void *a, const void *b)
{
    uint32_t x = ((const ballot *)a)->specimen, y = ((const ballot *)b)->specimen;
    return (x > y) - (x < y);
}

static lk_shortlist elect(ballot *ballots, size_t count, uint32_t quorum, lk_desk *desk)
{
    qsort(ballots, count, sizeof *ballots, by_specimen);
    float *against = lk_desk_take(desk, count * sizeof *against);
    size_t standing = 0;
    for (size_t n = 0; n < count; n++) {
        if (!standing || ballots[standing - 1].specimen != ballots[n].specimen) {
            ballots[standing].specimen = ballots[n].specimen;
            against[standing++] = 0;
        }
        against[standing - 1] -= (float)ballots[n].votes;
    }
    lk_pick picks[LK_SHORTLIST];
    lk_shortlist list = {
        .count = lk_select_least(against, standing, LK_SHORTLIST, -(float)quorum, picks)};
    for (size_t n = 0; n < list.count; n++)
        list.specimens[n] = ballots[picks[n].row].specimen;
    return list;
}

lk_shortlist lk_shortlist_for(const lk_star_table *table, uint32_t specimen, const uint32_t *groups,
                              lk_desk *desk)
{
    probe *probes = lk_desk_take(desk, (LK_STARS * PROBES + 64) * sizeof *probes);
    const lk_constellation *stars = &table->collection->specimens[specimen].stars;
    size_t count = keep_occupied(table, probes, plan_probes(table, stars, probes)), cast = 0;
    ballot *ballots = lk_desk_take(desk, count * WINDOW * sizeof *ballots);
    for (size_t n = 0; n < count; n++)
        cast += collect(table, probes[n], specimen, groups, ballots + cast);
    return elect(ballots, cast, table->net.quorum, desk);
}
