/* CLIP's tower that embeds words. It is never packed: a few tokens cost less than reading it. */
#pragma once

#include "model/encoder.h"
#include "model/tokenizer.h"

typedef struct {
    const lk_tensor *meanings; /* a row for each token of the vocabulary */
    size_t vocabulary;
    const float *positions;
    size_t context; /* how many tokens it reads at most */
    lk_encoder encoder;
} lk_language;

lk_language lk_language_load(lk_loader *loader, const lk_config *config);

void lk_language_embed(const lk_language *language, const lk_tokenizer *tokenizer, const char *text,
                       lk_workspace *space, float *out);
