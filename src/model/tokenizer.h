/* CLIP's tokenizer. */
#pragma once

#include "base/error.h"

typedef struct lk_tokenizer lk_tokenizer;

/* Every token's number must be below `bound`. */
lk_tokenizer *lk_tokenizer_open(const char *folder, size_t bound, lk_error *error);
void lk_tokenizer_free(lk_tokenizer *tokenizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_tokenizer, lk_tokenizer_free)

/* Writes the start token, as many of the text's as fit, and the end token: at most `room`, which is
 * 2 or more. Returns how many. The names of those two are text like any other. Any thread may call
 * it. */
size_t lk_tokenize(const lk_tokenizer *tokenizer, const char *text, size_t room, uint32_t *tokens);
