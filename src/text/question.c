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
    lk_clause clause = {demand, lk_words_join(words, first, end, " "), nullptr};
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

/* Takes the piece at `*rest`: what is inside a quotation, or all up to a space. */
static char *take_piece(const char **rest, lk_demand *demand)
{
    const char *at = *rest;
    bool barred = *at == '-' && at[1] != '-';
    at += barred;
    const char *closing = *at == '"' ? strchr(at + 1, '"') : nullptr;
    const char *end = closing ? closing + 1 : strchrnul(at, ' ');
    *demand = barred ? LK_BARRED : closing ? LK_REQUIRED : LK_WANTED;
    *rest = end + (*end == ' ');
    return closing ? g_strndup(at + 1, (size_t)(closing - at - 1))
                   : g_strndup(at, (size_t)(end - at));
}

static void add_piece(GArray *clauses, const char **rest)
{
    lk_demand demand;
    g_autofree char *piece = take_piece(rest, &demand);
    g_autoptr(GArray) words = lk_words(piece);
    if (demand == LK_WANTED)
        add_wanted(clauses, words);
    else if (words->len)
        add_clause(clauses, demand, words, 0, words->len);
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

static GString *tidied(const char *typed)
{
    static const char *const quotes[] = {"“", "”", "„", "«", "»", "「", "」"};
    g_autofree char *decoded = lk_squeeze(lk_decode(typed, strlen(typed), nullptr));
    GString *text = g_string_new(decoded);
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++)
        g_string_replace(text, quotes[i], "\"", 0);
    return text;
}

char *lk_question_gist(const char *typed)
{
    g_autoptr(GString) text = tidied(typed);
    GString *gist = g_string_new("");
    for (const char *at = text->str; *at;) {
        lk_demand demand;
        g_autofree char *piece = take_piece(&at, &demand);
        if (demand != LK_BARRED && *piece)
            g_string_append_printf(gist, "%s%s", gist->len ? " " : "", piece);
    }
    return g_string_free(gist, FALSE);
}

GArray *lk_question(const char *typed)
{
    g_autoptr(GString) text = tidied(typed);
    GArray *clauses = g_array_new(FALSE, FALSE, sizeof(lk_clause));
    g_array_set_clear_func(clauses, clear_clause);
    for (const char *at = text->str; *at;)
        add_piece(clauses, &at);
    drop_stop_words(clauses);
    return clauses;
}
