/* Cutting text into the words that searches compare.
 *
 * A word is a run of letters or of digits, folded. A capital after a small letter starts a new one,
 * so BeachSunset2019 is three. In scripts that are written without spaces, and among emoji, each
 * character is a word, and a query finds them as phrases. */
#pragma once

#include <glib.h>

typedef struct {
    char *text;        /* holds no ASCII but small letters and digits */
    size_t start, end; /* in the original */
    bool unspaced;     /* one character of a script without spaces */
    bool joined;       /* nothing parts it from the word before, which is of the same sort */
} lk_word;

/* The lk_words of valid UTF-8, in order. The array frees their texts. */
GArray *lk_words(const char *text);

static inline const lk_word *lk_word_at(const GArray *words, size_t n)
{
    return &g_array_index(words, lk_word, n);
}

/* One past the last word that is joined, directly or not, to word `first`. */
size_t lk_words_run(const GArray *words, size_t first);

/* The texts of words `first` up to `end`, with `between` between them. */
char *lk_words_join(const GArray *words, size_t first, size_t end, const char *between);

/* The words of `words`, then each run of several as one word too, so that "iphone" finds "iPhone".
 */
void lk_words_add_compounds(GArray *words);

/* Whether an English word is too common to say anything of a picture. */
bool lk_is_stop_word(const char *word);
