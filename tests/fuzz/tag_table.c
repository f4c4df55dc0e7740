/* A table of tags is refused with a message, or its export reads back as the same rows. */
#include "ingest/tag_table.h"
#include "sample.h"

static const sample samples[] = {
    SAMPLE("a.jpg,sunset,ana\n\"b, c.jpg\",\"sand \"\"dune\"\"\"\nd.jpg,=1+1,@ben\n"),
    SAMPLE("User;Date;Tag;File\r\nben;2019;grey h\xe9ron;x\\a.jpg\r\n"),
    SAMPLE("name\ttag\tuser\thash\n/a\t'-x\t''s\t000102030405060708090a0b0c0d0e0f\n"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

/* Exported names are absolute, and the rest of one is not what is tested here. */
static void write_row(const lk_tag_row *row, void *text)
{
    lk_tag tag = {
        .name = "/a.jpg", .tag = row->tag, .user = row->user ? row->user : "", .hash = ""};
    g_autoptr(GString) table = lk_tag_table_text(&(lk_tags){.tags = &tag, .count = 1});
    g_string_append(text, ((GString *)text)->len ? strchr(table->str, '\n') + 1 : table->str);
}

/* NULL if it is refused. */
static GString *exported(const void *data, size_t size)
{
    g_autofree char *path = write_scratch("tags.csv", data, size);
    g_autoptr(GString) text = g_string_new(nullptr);
    lk_error error = {};
    bool read = lk_tag_table_read(path, write_row, text, &error);
    unlink(path);
    if (!read && !*error.message)
        abort();
    return read ? g_steal_pointer(&text) : nullptr;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) once = exported(data, size);
    if (!once || !once->len)
        return 0;
    g_autoptr(GString) twice = exported(once->str, once->len);
    if (!twice || !g_string_equal(once, twice))
        abort();
    return 0;
}
