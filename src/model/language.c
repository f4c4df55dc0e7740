#include "model/language.h"

enum {
    MOST_CONTEXT = 4096
};

lk_language lk_language_load(lk_loader *loader, const lk_config *config)
{
    lk_language language = {};
    size_t width = config->text.width;
    lk_loader_enter(loader, "text_model.");
    language.meanings = lk_load_tensor(loader, "embeddings.token_embedding", ".weight",
                                       &language.vocabulary, width);
    language.positions = lk_load_values(loader, "embeddings.position_embedding", ".weight",
                                        &language.context, width);
    if (language.context == 1)
        lk_set_error(&loader->failure, LK_ERROR_INPUT, "it has no room for words");
    language.context = MIN(language.context, MOST_CONTEXT);
    language.encoder = lk_encoder_load(loader, config->text, &lk_clip_blocks, "final_layer_norm",
                                       "text_projection");
    return language;
}

void lk_language_embed(const lk_language *language, const lk_tokenizer *tokenizer, const char *text,
                       lk_workspace *space, float *out)
{
    size_t width = language->encoder.tower.width;
    lk_desk_clear(space->lasting);
    uint32_t *numbers = lk_desk_take(space->lasting, language->context * sizeof *numbers);
    size_t count = lk_tokenize(tokenizer, text, language->context, numbers);
    float *tokens = lk_desk_take(space->lasting, count * width * sizeof *tokens);
    for (size_t n = 0; n < count; n++)
        lk_tensor_read(language->meanings, numbers[n] * width, width, tokens + n * width,
                       &space->failure);
    lk_neural()->add(language->positions, count * width, tokens);
    lk_encode(&language->encoder, tokens, count, space, out);
}
