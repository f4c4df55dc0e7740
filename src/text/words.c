#include "text/words.h"

#include "text/unicode.h"

#include <stdlib.h>

enum {
    LONGEST_WORD = 64 /* bytes; a longer one is a checksum or the like, and is cut */
};

typedef enum {
    GAP,
    SMALL, /* or a letter that has no case */
    CAPITAL,
    DIGIT,
    UNSPACED,
    MARK,
} sort;

static bool is_unspaced(gunichar c)
{
    switch (g_unichar_get_script(c)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
    case G_UNICODE_SCRIPT_HANGUL: /* has spaces, but glues its particles on */
    case G_UNICODE_SCRIPT_THAI:
    case G_UNICODE_SCRIPT_LAO:
    case G_UNICODE_SCRIPT_KHMER:
    case G_UNICODE_SCRIPT_MYANMAR:
        return true;
    default:
        return c == L'ー';
    }
}

static sort sort_of(gunichar c)
{
    if (g_unichar_isdigit(c))
        return DIGIT;
    if (g_unichar_isalpha(c))
        return c >= 0xe00 && is_unspaced(c) ? UNSPACED : g_unichar_isupper(c) ? CAPITAL : SMALL;
    if (g_unichar_ismark(c) || c == 0xad /* a soft hyphen */)
        return MARK;
    return c >= 0x2600 && g_unichar_type(c) == G_UNICODE_OTHER_SYMBOL && c != 0xfffd ? UNSPACED
                                                                                     : GAP;
}

/* Whether the character at `at`, of sort `now`, goes on with a word whose last was `before`.
 * The last capital of XMPFiles starts a word, but that of DVDs does not. */
static bool goes_on(sort before, sort now, const char *at)
{
    if (before == CAPITAL && now == CAPITAL) {
        const char *next = g_utf8_next_char(at);
        return !g_unichar_islower(g_utf8_get_char(next)) ||
               (*next == 's' && !g_unichar_islower(g_utf8_get_char(next + 1)));
    }
    return now == MARK || (before == now && now != UNSPACED) || (before == CAPITAL && now == SMALL);
}

/* English plurals that a stemmer does not bring back to their singulars. */
static const char *singular(const char *word)
{
    static const char *const pairs[][2] = {
        {"buses", "bus"},   {"cacti", "cactus"},  {"calves", "calf"},   {"children", "child"},
        {"feet", "foot"},   {"fungi", "fungus"},  {"geese", "goose"},   {"knives", "knife"},
        {"leaves", "leaf"}, {"lenses", "lens"},   {"loaves", "loaf"},   {"men", "man"},
        {"mice", "mouse"},  {"scarves", "scarf"}, {"shelves", "shelf"}, {"skies", "sky"},
        {"teeth", "tooth"}, {"wives", "wife"},    {"wolves", "wolf"},   {"women", "woman"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (*word == *pairs[i][0] && g_str_equal(word, pairs[i][0]))
            return pairs[i][1];
    return word;
}

/* Folds the word that starts at `at` into `out`, and returns its end. */
static const char *read_word(const char *at, GString *out)
{
    sort last = GAP;
    g_string_truncate(out, 0);
    for (; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        sort now = sort_of(character);
        if (last != GAP && !goes_on(last, now, at))
            break;
        if (out->len < LONGEST_WORD && character != 0xad)
            lk_fold_character(out, character);
        last = now == MARK ? last : now;
    }
    /* Some letters come apart into punctuation too. */
    for (size_t i = out->len; i-- > 0;)
        if ((guchar)out->str[i] < 0x80 && !g_ascii_isalnum(out->str[i]))
            g_string_erase(out, (gssize)i, 1);
    return at;
}

static void clear_word(void *word)
{
    g_free(((lk_word *)word)->text);
}

GArray *lk_words(const char *text)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(lk_word));
    g_array_set_clear_func(words, clear_word);
    g_autoptr(GString) folded = g_string_new(nullptr);
    lk_word last = {};
    for (const char *at = text; *at;) {
        sort first = sort_of(g_utf8_get_char(at));
        if (first == GAP || first == MARK) {
            at = g_utf8_next_char(at);
            continue;
        }
        lk_word word = {.start = (size_t)(at - text), .unspaced = first == UNSPACED};
        at = read_word(at, folded);
        if (!folded->len)
            continue;
        word.text = g_strdup(singular(folded->str));
        word.end = (size_t)(at - text);
        word.joined = last.text && last.end == word.start && last.unspaced == word.unspaced;
        g_array_append_val(words, word);
        last = word;
    }
    return words;
}

size_t lk_words_run(const GArray *words, size_t first)
{
    size_t end = first + 1;
    while (end < words->len && lk_word_at(words, end)->joined)
        end++;
    return end;
}

char *lk_words_join(const GArray *words, size_t first, size_t end, const char *between)
{
    GString *text = g_string_new(nullptr);
    for (size_t n = first; n < end; n++)
        g_string_append(g_string_append(text, n > first ? between : ""),
                        lk_word_at(words, n)->text);
    return g_string_free(text, FALSE);
}

void lk_words_add_compounds(GArray *words)
{
    for (size_t first = 0, end, count = words->len; first < count; first = end) {
        end = lk_words_run(words, first);
        lk_word whole = *lk_word_at(words, first);
        whole.end = lk_word_at(words, end - 1)->end;
        if (end > first + 1 && !whole.unspaced && whole.end - whole.start <= LONGEST_WORD) {
            whole.text = lk_words_join(words, first, end, "");
            g_array_append_val(words, whole);
        }
    }
}

bool lk_is_stop_word(const char *word)
{
    static const char *const common[] = {
        "a",    "an",  "and",   "are",   "as",   "at", "be",  "by",    "for",  "from",  "has",
        "her",  "his", "in",    "into",  "is",   "it", "its", "of",    "on",   "or",    "s",
        "that", "the", "their", "there", "this", "to", "was", "while", "with", nullptr,
    };
    return g_strv_contains(common, word);
}
