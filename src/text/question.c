#include "text/question.h"

#include "text/unicode.h"
#include "text/words.h"

static void clear_clause(void *data)
{
    lk_clause *clause = data;
    g_free(clause->phrase);
    g_free(clause->compound);
}

static void add_clause(GArray *clauses, lk_demand demand, const GArray *words, size_t first,
                       size_t end)
{
    lk_clause clause = {demand, lk_words_join(words, first, end, " "), NULL};
    if (end > first + 1 && !lk_word_at(words, first)->unspaced && lk_words_run(words, first) == end)
        clause.compound = lk_words_join(words, first, end, "");
    for (guint i = 0; i < clauses->len; i++) {
        const lk_clause *earlier = &g_array_index(clauses, lk_clause, i);
        if (earlier->demand == demand && g_str_equal(earlier->phrase, clause.phrase)) {
            clear_clause(&clause);
            return;
        }
    }
    g_array_append_val(clauses, clause);
}

/* Where a script has no spaces, each two neighbours may be a word. */
static void add_wanted(GArray *clauses, const GArray *words)
{
    for (size_t first = 0, end; first < words->len; first = end) {
        end = lk_words_run(words, first);
        size_t width = lk_word_at(words, first)->unspaced ? MIN(2, end - first) : end - first;
        for (size_t n = first; n + width <= end; n++)
            add_clause(clauses, LK_WANTED, words, n, n + width);
    }
}

/* Adds the clauses of the piece at `at`, a quotation or all up to a space, and returns its end. */
static const char *add_piece(GArray *clauses, const char *at)
{
    bool barred = *at == '-' && at[1] != '-';
    at += barred;
    const char *closing = *at == '"' ? strchr(at + 1, '"') : NULL;
    const char *end = closing ? closing + 1 : strchrnul(at, ' ');
    g_autofree char *piece = g_strndup(at, (size_t)(end - at));
    g_autoptr(GArray) words = lk_words(piece);
    if (!barred && !closing)
        add_wanted(clauses, words);
    else if (words->len)
        add_clause(clauses, barred ? LK_BARRED : LK_REQUIRED, words, 0, words->len);
    return end + (*end == ' ');
}

static bool is_idle(const lk_clause *clause)
{
    return clause->demand == LK_WANTED && lk_is_stop_word(clause->phrase);
}

static void drop_stop_words(GArray *clauses)
{
    bool asks_more = false;
    for (guint i = 0; i < clauses->len; i++) {
        const lk_clause *clause = &g_array_index(clauses, lk_clause, i);
        asks_more |= clause->demand != LK_BARRED && !is_idle(clause);
    }
    for (guint i = clauses->len; asks_more && i-- > 0;)
        if (is_idle(&g_array_index(clauses, lk_clause, i)))
            g_array_remove_index(clauses, i);
}

GArray *lk_question(const char *typed)
{
    static const char *const quotes[] = {"“", "”", "„", "«", "»", "「", "」"};
    g_autofree char *decoded = lk_squeeze(lk_decode(typed, strlen(typed), NULL));
    g_autoptr(GString) text = g_string_new(decoded);
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++)
        g_string_replace(text, quotes[i], "\"", 0);

    GArray *clauses = g_array_new(FALSE, FALSE, sizeof(lk_clause));
    g_array_set_clear_func(clauses, clear_clause);
    for (const char *at = text->str; *at;)
        at = add_piece(clauses, at);
    drop_stop_words(clauses);
    return clauses;
}
