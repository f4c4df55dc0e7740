/* BM25F (Robertson, Zaragoza and Taylor). Of N items, n match a clause, one of them with weight w
 * summed over its passages (see text/passage.c). That item scores
 *
 *     ln(1 + (N - n + 0.5) / (n + 0.5)) * sqrt((W + 1) / (n + 1)) * w * (k + 1) / (w + k)
 *
 * for the clause, and the sum of this over all clauses. The root is our addition, where W is the
 * sum of all the w: a word that names what is in a picture tends to recur in what is said of it,
 * and one that is merely rare does not.
 *
 * With CLIP, what the words mean takes half of the clue's weight, or all if no item has them. */
#include "search/clue.h"
#include "search/meaning.h"
#include "search/word_matches.h"
#include "store/fulltext.h"
#include "store/items.h"

#include <math.h>

constexpr float SATURATION = 1.2F; /* k */

enum {
    TEXT_LIMIT = 4096 /* bytes */
};

typedef struct {
    lk_inquiry *inquiry;
    float *scores; /* by item */
    size_t bound;
    double shown;
    bool matched;
} tally;

static void add_scores(tally *t, const lk_posting *postings, size_t count)
{
    t->matched = true;
    double others = MAX(t->shown - (double)count, 0);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += postings[i].weight;
    float rarity = (float)(log(1 + (others + 0.5) / ((double)count + 0.5)) *
                           sqrt((total + 1) / ((double)count + 1)));
    for (const lk_posting *p = postings; p < postings + count; p++)
        if (p->item < t->bound)
            t->scores[p->item] += rarity * p->weight * (SATURATION + 1) / (p->weight + SATURATION);
}

/* Bars the items that have postings, or those that have none. */
static void bar(const tally *t, const lk_posting *postings, size_t count, bool matching)
{
    size_t next = 0;
    for (size_t item = 1; item < t->bound; item++) {
        bool matches = next < count && postings[next].item == item;
        next += matches;
        if (matches == matching)
            lk_inquiry_bar(t->inquiry, (int64_t)item);
    }
}

/* True if the clause asks for something. */
static bool add_clause(tally *t, const lk_clause *clause, float weight)
{
    g_autoptr(GArray) found = lk_fulltext_find(t->inquiry->plan->view->db, clause);
    const lk_posting *postings = (const void *)found->data;
    if (clause->demand != LK_BARRED && found->len)
        add_scores(t, postings, found->len);
    if (clause->demand != LK_WANTED && weight > 0)
        bar(t, postings, found->len, clause->demand == LK_BARRED);
    return clause->demand != LK_BARRED;
}

/* True if it has added a term. One that matches nothing is needless beside a `fallback`. */
static bool add_words(lk_inquiry *inquiry, const char *text, float weight, bool fallback)
{
    lk_view *view = inquiry->plan->view;
    LK_HOLD(view);
    tally t = {inquiry, nullptr, lk_items_bound(view->db),
               (double)lk_run(view->db, "SELECT count(*) FROM card"), false};
    t.scores = g_new0(float, t.bound);
    g_ptr_array_add(inquiry->blocks, t.scores);

    g_autoptr(GArray) clauses = lk_question(text);
    bool scored = !clauses->len;
    for (guint i = 0; i < clauses->len; i++)
        scored |= add_clause(&t, &g_array_index(clauses, lk_clause, i), weight);
    scored &= t.matched || !fallback;
    if (scored)
        lk_inquiry_add_term(inquiry, (lk_term){.scores = {t.scores, t.bound}, .weight = weight},
                            "text", nullptr);
    if (weight > 0)
        g_array_append_vals(inquiry->explainers,
                            (lk_explainer[]){lk_matches_explainer(view, clauses)}, 1);
    return scored;
}

bool lk_add_text_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    if (!clue->text)
        return lk_fail(error, LK_ERROR_USAGE, "a clue of words has no text");
    if (strlen(clue->text) > TEXT_LIMIT)
        return lk_fail(error, LK_ERROR_LIMIT, "words to search for take at most %d bytes",
                       TEXT_LIMIT);
    inquiry->title = inquiry->title ? inquiry->title : g_strdup(clue->text);
    g_autofree char *gist = lk_question_gist(clue->text);
    bool meant = *gist && lk_meaning_is_wanted(inquiry->plan);
    float share = meant ? weight / 2 : weight;
    bool shared = add_words(inquiry, clue->text, share, meant);
    return !meant || lk_add_meaning(inquiry, gist, shared ? share : weight, error);
}
