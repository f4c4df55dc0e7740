/* CLIP's tokenizer, against the tokens that transformers gave for awkward strings. */
#include "model/parts.h"
#include "model/tokenizer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    CONTEXT = 77
};

static lk_tokenizer *open_tokenizer(const char *stored)
{
    g_autofree char *folder = g_build_filename(stored, "tokenizer", nullptr);
    lk_tokenizer *tokenizer = lk_tokenizer_open(folder, SIZE_MAX, nullptr);
    assert_non_null(tokenizer);
    return tokenizer;
}

static void gives_the_same_tokens(void **stored)
{
    g_autoptr(lk_tokenizer) tokenizer = open_tokenizer(*stored);
    g_autoptr(json_t) cases = lk_read_json(*stored, "tokens.json", nullptr);
    assert_true(json_object_size(cases) > 0);
    for (void *at = json_object_iter(cases); at; at = json_object_iter_next(cases, at)) {
        const char *text = json_object_iter_key(at);
        uint32_t tokens[CONTEXT];
        g_autoptr(json_t) ours = json_array();
        for (size_t n = 0, count = lk_tokenize(tokenizer, text, CONTEXT, tokens); n < count; n++)
            json_array_append_new(ours, json_integer(tokens[n]));
        if (!json_equal(ours, json_object_iter_value(at)))
            fail_msg("other tokens for '%s'", text);
    }
}

static void takes_bad_bytes_as_the_replacement_character(void **stored)
{
    g_autoptr(lk_tokenizer) tokenizer = open_tokenizer(*stored);
    uint32_t bad[CONTEXT] = {}, replaced[CONTEXT] = {};
    lk_tokenize(tokenizer, "caf\xE9 x", CONTEXT, bad);
    lk_tokenize(tokenizer, "caf\uFFFD x", CONTEXT, replaced);
    assert_memory_equal(bad, replaced, sizeof bad);
}

/* The argument is the folder of the tests. */
int main(int count, char **arguments)
{
    g_autofree char *stored =
        g_build_filename(count > 1 ? arguments[1] : "tests", "models", nullptr);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(gives_the_same_tokens, stored),
        cmocka_unit_test_prestate(takes_bad_bytes_as_the_replacement_character, stored),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
