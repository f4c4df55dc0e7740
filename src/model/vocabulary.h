/* A tokenizer's symbols and merges, from vocab.json and merges.txt, or else from tokenizer.json. */
#pragma once

#include "base/error.h"

#define LK_VOCABULARY_FILE "vocab.json"
#define LK_MERGES_FILE "merges.txt"
#define LK_TOKENIZER_FILE "tokenizer.json"

typedef struct {
    GHashTable *numbers; /* of the tokens, plus one, by symbol */
    GHashTable *merges;  /* a set of "left right"; the one at the lower address comes first */
    size_t bound;        /* above every token's number */
    char *texts[2];      /* that both point into */
} lk_vocabulary;

/* Whether the folder has the two files, which are smaller than the one. */
bool lk_vocabulary_is_paired(const char *folder);

/* The caller clears it, also after a failure. */
bool lk_vocabulary_read(const char *folder, lk_vocabulary *vocabulary, lk_error *error);
void lk_vocabulary_clear(lk_vocabulary *vocabulary);
