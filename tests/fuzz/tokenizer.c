/* A tokenizer's file is refused with a message, or gives only tokens that the model has. */
#include "model/tokenizer.h"
#include "model/vocabulary.h"
#include "sample.h"

enum {
    BOUND = 9,
    ROOM = 40,
};

#define SYMBOLS "{\"<|startoftext|>\":0,\"<|endoftext|>\": 1,\"ab\":2,\"\\u0061\":3,\"\\\"</w>\":8}"

static const sample samples[] = {
    SAMPLE("{\"model\":{\"vocab\":" SYMBOLS ",\"merges\":[\"a b\",\"v o\"]}}"),
    SAMPLE("{\"é\":[1],\"model\":{\"merges\":[[\"a\", \"\\u0062\"]],\"vocab\":" SYMBOLS "}}"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = write_scratch(LK_TOKENIZER_FILE, data, size);
    g_autofree char *text = size ? g_strndup((const char *)data, size) : g_strdup("");
    lk_error error = {};
    g_autoptr(lk_tokenizer) tokenizer = lk_tokenizer_open(scratch, BOUND, &error);
    unlink(path);
    if (!tokenizer && !*error.message)
        abort();
    uint32_t tokens[ROOM];
    for (size_t n = tokenizer ? lk_tokenize(tokenizer, text, ROOM, tokens) : 0; n-- > 0;)
        if (tokens[n] >= BOUND)
            abort();
    return 0;
}
