/* The inverted index knows no sources. So the few items that are shown have their passages cut into
 * words and stemmed again, exactly as when they were stored. */
#include "search/word_matches.h"

#include "base/arena.h"
#include "store/dossier.h"
#include "store/fulltext.h"
#include "text/words.h"

enum {
    MOST_MATCHES = 32, /* of one hit */
    CONTEXT = 100,     /* bytes kept on each side of a match */
};

typedef struct {
    lk_view *view;
    GPtrArray *phrases; /* each a list of stems */
} matcher;

static void free_matcher(void *state)
{
    matcher *m = state;
    g_ptr_array_unref(m->phrases);
    g_free(m);
}

/* The words from `first` to `last` bytes into the text, with some around them. */
static char *excerpt(const char *text, size_t first, size_t last)
{
    size_t length = strlen(text), start = first - MIN(first, CONTEXT);
    size_t end = MIN(length, last + CONTEXT);
    while (start > 0 && start < first && text[start - 1] != ' ')
        start++;
    while (end < length && end > last && text[end] != ' ')
        end--;
    return g_strdup_printf("%s%.*s%s", start ? "…" : "", (int)(end - start), text + start,
                           end < length ? "…" : "");
}

/* Where `phrase` first stands among `stems`, or NULL. */
static char **find_phrase(char **stems, char **phrase)
{
    for (; *stems && *phrase; stems++) {
        size_t n = 0;
        while (phrase[n] && stems[n] && g_str_equal(phrase[n], stems[n]))
            n++;
        if (!phrase[n])
            return stems;
    }
    return nullptr;
}

static void add_match(GArray *matches, lk_results *results, const lk_passage *passage, size_t start,
                      size_t end)
{
    g_autofree char *words = g_strndup(passage->text + start, end - start);
    const lk_word_match *last =
        matches->len ? &g_array_index(matches, lk_word_match, matches->len - 1) : nullptr;
    if (last && last->source == lk_source_name(passage->source) && g_str_equal(last->words, words))
        return;
    lk_word_match match = {
        .words = lk_arena_keep(results, g_steal_pointer(&words)),
        .source = lk_source_name(passage->source),
        .context = lk_arena_keep(results, excerpt(passage->text, start, end)),
        .file = lk_arena_copy(results, passage->origin),
    };
    g_array_append_val(matches, match);
}

static void match_passage(const matcher *m, const lk_passage *passage, lk_results *results,
                          GArray *matches)
{
    g_autoptr(GArray) words = lk_words(passage->text);
    lk_words_add_compounds(words);
    g_autofree char *spaced = lk_words_join(words, 0, words->len, " ");
    g_auto(GStrv) stems = lk_fulltext_stems(m->view->db, spaced);
    for (guint i = 0; i < m->phrases->len && matches->len < MOST_MATCHES; i++) {
        char **phrase = m->phrases->pdata[i], **found = find_phrase(stems, phrase);
        if (!found)
            continue;
        const lk_word *first = lk_word_at(words, (size_t)(found - stems));
        const lk_word *last = first + g_strv_length(phrase) - 1;
        if (first->start < last->end)
            add_match(matches, results, passage, first->start, last->end);
    }
}

static void explain(void *state, lk_results *results, lk_hit *hit)
{
    const matcher *m = state;
    LK_HOLD(m->view);
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(lk_word_match));
    g_array_append_vals(matches, hit->matches, (guint)hit->match_count);
    g_auto(lk_dossier) dossier = lk_dossier_of(m->view->db, hit->item);
    for (guint n = 0; n < dossier.passages->len && matches->len < MOST_MATCHES; n++)
        match_passage(m, lk_passage_at(dossier.passages, n), results, matches);
    hit->match_count = matches->len;
    hit->matches = lk_arena_keep(results, g_array_free(matches, FALSE));
}

lk_explainer lk_matches_explainer(lk_view *view, const GArray *clauses)
{
    LK_HOLD(view);
    matcher m = {view, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    for (guint i = 0; i < clauses->len; i++) {
        const lk_clause *clause = &g_array_index(clauses, lk_clause, i);
        if (clause->demand == LK_BARRED)
            continue;
        g_ptr_array_add(m.phrases, lk_fulltext_stems(view->db, clause->phrase));
        if (clause->compound)
            g_ptr_array_add(m.phrases, lk_fulltext_stems(view->db, clause->compound));
    }
    return (lk_explainer){explain, g_memdup2(&m, sizeof m), free_matcher};
}
