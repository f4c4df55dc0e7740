/* Voting through an inverted file. Some of the set's n descriptors serve as words, and every
 * descriptor is filed under its nearest word. It is compared only with the others filed there,
 * which takes time n√n. These are dealt into a few hands, and it votes for the picture of its
 * nearest in each hand, the more the farther that stands out from the second nearest. */
#include "search/ballot.h"

#include "base/pool.h"

enum {
    HANDS = 4,
    LONGEST_RUN = 8192, /* a crowded word is cut into runs of this many, which do not meet */
};

typedef struct {
    uint16_t picture, point;
} entry;

typedef struct {
    uint16_t picture, weight;
} vote;

struct lk_ballot {
    const lk_landmarks *const *pictures;
    size_t count;
    lk_sift_vector *words;
    size_t word_count;
    uint16_t (*filed_under)[LK_LANDMARKS];
    GArray **lists; /* the entries of each word */
    vote (*votes)[LK_LANDMARKS][HANDS];
};

static const lk_sift_vector *sift_of(const lk_ballot *b, entry e)
{
    return &b->pictures[e.picture]->sifts[e.point];
}

static GArray *shuffled_entries(const lk_ballot *b)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t picture = 0; picture < b->count; picture++)
        for (size_t point = 0; point < b->pictures[picture]->count; point++) {
            g_array_set_size(entries, entries->len + 1);
            entry *all = (entry *)entries->data;
            int32_t place = g_rand_int_range(random, 0, (int32_t)entries->len);
            all[entries->len - 1] = all[place];
            all[place] = (entry){picture, point};
        }
    return entries;
}

static bool find_words(size_t picture, [[maybe_unused]] unsigned worker, void *context)
{
    lk_ballot *b = context;
    const lk_landmarks *landmarks = b->pictures[picture];
    lk_sift_nearest nearest[LK_LANDMARKS];
    lk_sift()->nearest(landmarks->sifts, landmarks->count, b->words, b->word_count, nearest);
    for (size_t n = 0; n < landmarks->count; n++)
        b->filed_under[picture][n] = lk_sift_row(nearest[n].best);
    return true;
}

static uint16_t weight_of(lk_sift_nearest nearest)
{
    float margin = 1 - lk_sift_doubt(nearest);
    return (uint16_t)(UINT16_MAX * margin * margin);
}

static void vote_in_run(lk_ballot *b, const entry *run, size_t count)
{
    g_autofree lk_sift_vector *sifts = g_new(lk_sift_vector, count);
    g_autofree lk_sift_nearest *nearest = g_new(lk_sift_nearest, count);
    for (size_t n = 0; n < count; n++)
        sifts[n] = *sift_of(b, run[n]);
    for (size_t hand = 0; hand < HANDS; hand++) {
        size_t start = count * hand / HANDS, end = count * (hand + 1) / HANDS;
        if (end - start < 2)
            continue;
        lk_sift()->nearest(sifts, count, sifts + start, end - start, nearest);
        for (size_t n = 0; n < count; n++)
            b->votes[run[n].picture][run[n].point][hand] =
                (vote){run[start + lk_sift_row(nearest[n].best)].picture, weight_of(nearest[n])};
    }
}

static bool vote_in_word(size_t word, [[maybe_unused]] unsigned worker, void *context)
{
    lk_ballot *b = context;
    const GArray *list = b->lists[word];
    for (size_t start = 0; start < list->len; start += LONGEST_RUN)
        vote_in_run(b, &g_array_index(list, entry, start), MIN(list->len - start, LONGEST_RUN));
    return true;
}

static void file_entries(lk_ballot *b, unsigned threads)
{
    g_autoptr(GArray) entries = shuffled_entries(b);
    b->word_count = (size_t)ceil(sqrt(entries->len));
    b->words = g_new(lk_sift_vector, b->word_count);
    b->lists = g_new(GArray *, b->word_count);
    for (size_t n = 0; n < b->word_count; n++) {
        b->words[n] = *sift_of(b, g_array_index(entries, entry, n));
        b->lists[n] = g_array_new(FALSE, FALSE, sizeof(entry));
    }
    lk_parallel(threads, b->count, find_words, b);
    for (size_t n = 0; n < entries->len; n++) {
        entry e = g_array_index(entries, entry, n);
        g_array_append_val(b->lists[b->filed_under[e.picture][e.point]], e);
    }
}

lk_ballot *lk_ballot_hold(const lk_landmarks *const *pictures, size_t count, unsigned threads)
{
    lk_ballot *b = g_new(lk_ballot, 1);
    *b = (lk_ballot){.pictures = pictures,
                     .count = count,
                     .filed_under = g_malloc_n(count, sizeof *b->filed_under),
                     .votes = g_malloc0_n(count, sizeof *b->votes)};
    file_entries(b, threads);
    lk_parallel(threads, b->word_count, vote_in_word, b);
    return b;
}

void lk_ballot_free(lk_ballot *ballot)
{
    if (!ballot)
        return;
    for (size_t n = 0; n < ballot->word_count; n++)
        g_array_unref(ballot->lists[n]);
    g_free(ballot->lists);
    g_free(ballot->words);
    g_free(ballot->filed_under);
    g_free(ballot->votes);
    g_free(ballot);
}

void lk_ballot_tally(const lk_ballot *ballot, size_t picture, float *votes)
{
    memset(votes, 0, ballot->count * sizeof *votes);
    for (size_t point = 0; point < ballot->pictures[picture]->count; point++)
        for (size_t hand = 0; hand < HANDS; hand++) {
            vote v = ballot->votes[picture][point][hand];
            votes[v.picture] += (float)v.weight;
        }
    votes[picture] = 0;
}
