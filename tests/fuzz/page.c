/* Any bytes are a page, whose passages are valid text; and any bytes are a question, whose phrases
 * hold nothing that FTS5 would take for syntax. */
#include "text/page.h"
#include "ingest/address.h"
#include "sample.h"
#include "text/question.h"

static const sample samples[] = {
    SAMPLE("<title>Zoo</title><base href=../a/><h2>Birds</h2><p>egret<figure><a href=b.jpg>"
           "<img src='a%20b.jpg?x' alt='h&eacute;ron' title=stork>ibis</a><figcaption>Cra<b>ne"),
    SAMPLE("<meta charset=Shift_JIS><table><td><picture><source srcset='x.jpg 1x, y,z.jpg 2x'>"
           "<img data-src=..\\c.jpg></picture><td><h3>\x93\x8c\x8b\x9e</h3><svg><a href=d.jpg>"),
    SAMPLE("\"red bus\" -night -\"at sea\" BeachSunset2019 \xe6\x9d\xb1\xe4\xba\xac cafe\xcc\x81"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool is_picture(const char *address)
{
    return g_str_has_suffix(address, "g");
}

static void check_picture(const char *address, const char *base, const GArray *passages, void *page)
{
    size_t folder_length = strlen(page) - strlen("/page.html");
    g_autofree char *name = lk_address_resolve(address, base, page, folder_length);
    g_autofree char *words = lk_address_words(address);
    bool sound = (!name || !*name || *name == '/') && g_utf8_validate(words, -1, nullptr);
    for (guint n = 0; n < passages->len; n++)
        sound &= g_utf8_validate(lk_passage_at(passages, n)->text, -1, nullptr);
    if (!sound)
        abort();
}

static void check_question(const char *typed)
{
    g_autoptr(GArray) clauses = lk_question(typed);
    for (guint n = 0; n < clauses->len; n++) {
        const lk_clause *clause = &g_array_index(clauses, lk_clause, n);
        if (strchr(clause->phrase, '"') || (clause->compound && strchr(clause->compound, '"')))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *page = scratch_path("page.html");
    lk_read_page((const char *)data, size, &(lk_page_visitor){is_picture, check_picture, page},
                 nullptr);
    g_autofree char *typed = g_strndup((const char *)data, size);
    check_question(typed);
    return 0;
}
