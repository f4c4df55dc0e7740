/* Byte-pair encoding. The text is composed (NFC), lowered, and cut into words: English endings like
 * 's, runs of letters, single digits, and runs of other signs. A word starts as one symbol a byte,
 * the last marked "</w>". Then the neighbours that come first in the list of merges are joined,
 * until none is in the list. */
#include "model/tokenizer.h"

#include "model/vocabulary.h"

#define START "<|startoftext|>"
#define END "<|endoftext|>"

enum {
    LONGEST_WORD = 4096, /* bytes; the rest of a longer one would not be among the tokens kept */
};

struct lk_tokenizer {
    lk_vocabulary vocabulary;
    uint32_t start, end;
};

static bool look_up(const lk_tokenizer *t, const char *symbol, uint32_t *token)
{
    void *known = g_hash_table_lookup(t->vocabulary.numbers, symbol);
    *token = GPOINTER_TO_UINT(known) - 1;
    return known != nullptr;
}

static bool check_vocabulary(lk_tokenizer *t, size_t bound, lk_error *error)
{
    if (t->vocabulary.bound > bound)
        return lk_fail(error, LK_ERROR_INPUT, "its tokenizer has tokens that its weights lack");
    return (look_up(t, START, &t->start) && look_up(t, END, &t->end)) ||
           lk_fail(error, LK_ERROR_INPUT, "its tokenizer is not CLIP's");
}

lk_tokenizer *lk_tokenizer_open(const char *folder, size_t bound, lk_error *error)
{
    g_autoptr(lk_tokenizer) t = g_new(lk_tokenizer, 1);
    bool ok =
        lk_vocabulary_read(folder, &t->vocabulary, error) && check_vocabulary(t, bound, error);
    return ok ? g_steal_pointer(&t) : nullptr;
}

void lk_tokenizer_free(lk_tokenizer *t)
{
    if (t)
        lk_vocabulary_clear(&t->vocabulary);
    g_free(t);
}

/* Symbols spell each byte as a visible character: itself, or one from U+0100 on. */
static gunichar visible(uint8_t byte)
{
    if (byte <= ' ')
        return 0x100 + byte;
    if (byte >= 0x7F && byte <= 0xA0)
        return 0x121 + byte - 0x7F;
    return byte == 0xAD ? 0x143 : byte;
}

typedef struct {
    size_t start, end; /* in the word's spelling */
    uintptr_t rank;    /* of its merge with the next */
} symbol;

static void rank_merge(const lk_tokenizer *t, const GString *spelling, GArray *symbols, guint n)
{
    symbol *s = &g_array_index(symbols, symbol, n);
    s->rank = UINTPTR_MAX;
    if (n + 1 == symbols->len)
        return;
    g_autoptr(GString) pair = g_string_new_len(spelling->str + s->start, s[1].end - s->start);
    const char *line = g_hash_table_lookup(t->vocabulary.merges,
                                           g_string_insert_c(pair, s->end - s->start, ' ')->str);
    s->rank = line ? (uintptr_t)line : UINTPTR_MAX;
}

static bool merge_once(const lk_tokenizer *t, const GString *spelling, GArray *symbols)
{
    symbol *s = (symbol *)symbols->data;
    guint best = 0;
    for (guint n = 1; n < symbols->len; n++)
        best = s[n].rank < s[best].rank ? n : best;
    if (s[best].rank == UINTPTR_MAX)
        return false;
    s[best].end = s[best + 1].end;
    g_array_remove_index(symbols, best + 1);
    for (guint n = best - (best > 0); n <= best; n++)
        rank_merge(t, spelling, symbols, n);
    return true;
}

static void add_word(const lk_tokenizer *t, const char *word, size_t length, GArray *tokens)
{
    g_autoptr(GString) spelling = g_string_new("");
    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(symbol));
    for (size_t i = 0; i < length; i++) {
        size_t start = spelling->len;
        g_string_append_unichar(spelling, visible((uint8_t)word[i]));
        g_string_append(spelling, i + 1 == length ? "</w>" : "");
        g_array_append_val(symbols, ((symbol){start, spelling->len, 0}));
    }
    for (guint n = 0; n < symbols->len; n++)
        rank_merge(t, spelling, symbols, n);
    while (merge_once(t, spelling, symbols))
        continue;
    for (guint n = 0; n < symbols->len; n++) {
        symbol s = g_array_index(symbols, symbol, n);
        g_autofree char *spelled = g_strndup(spelling->str + s.start, s.end - s.start);
        uint32_t token;
        if (look_up(t, spelled, &token))
            g_array_append_val(tokens, token);
    }
}

typedef enum {
    SPACE,
    LETTER,
    NUMBER,
    SIGN,
} sort;

static sort sort_of(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    if (!c || c == '\v' || c == 0x85 || g_unichar_isspace(c))
        return SPACE;
    return g_unichar_isalpha(c) ? LETTER : g_unichar_isalnum(c) ? NUMBER : SIGN;
}

static const char *end_of_word(const char *word)
{
    static const char *const endings[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};
    for (size_t n = 0; n < G_N_ELEMENTS(endings); n++)
        if (strncmp(word, endings[n], strlen(endings[n])) == 0)
            return word + strlen(endings[n]);
    sort first = sort_of(word);
    do
        word = g_utf8_next_char(word);
    while ((first == LETTER || first == SIGN) && sort_of(word) == first);
    return word;
}

/* Unicode's mapping, a character at a time. GLib's strings follow the locale, and its characters
 * leave out the three cases here. */
static char *lowered(const char *text)
{
    GString *lower = g_string_new("");
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (c == 0x130)
            g_string_append(lower, "i\u0307");
        else if (c >= 0x2160 && c <= 0x216F) /* Roman numerals */
            g_string_append_unichar(lower, c + 16);
        else if (c >= 0x24B6 && c <= 0x24CF) /* circled letters */
            g_string_append_unichar(lower, c + 26);
        else
            g_string_append_unichar(lower, g_unichar_tolower(c));
    }
    return g_string_free(lower, FALSE);
}

static void add_text(const lk_tokenizer *t, const char *text, size_t room, GArray *tokens)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    g_autofree char *lower = lowered(composed);
    for (const char *word = lower, *end; *word && tokens->len < room; word = end) {
        end = end_of_word(word);
        if (sort_of(word) != SPACE)
            add_word(t, word, MIN(end - word, LONGEST_WORD), tokens);
    }
}

size_t lk_tokenize(const lk_tokenizer *t, const char *text, size_t room, uint32_t *tokens)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(all, t->start);
    add_text(t, text, room, all);
    g_array_set_size(all, MIN(all->len, room - 1));
    g_array_append_val(all, t->end);
    memcpy(tokens, all->data, all->len * sizeof *tokens);
    return all->len;
}
