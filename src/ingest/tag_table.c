#include "ingest/tag_table.h"

#include "base/outfile.h"
#include "base/table.h"
#include "store/tags.h"

#include <stdio.h>

#define HEADER "name,tag,user,hash\n"

/* An apostrophe before any of these keeps a spreadsheet from running the text as a formula. */
#define GUARDED "=+-@'"

enum {
    NAME,
    TAG,
    USER,
    HASH,
    COLUMNS,
    HASH_BYTES = 16,
};

typedef struct {
    size_t places[COLUMNS]; /* SIZE_MAX for one that is absent */
    size_t width;
    bool headed;
} layout;

static int column_titled(const char *title)
{
    static const char *const titles[COLUMNS][8] = {
        [NAME] = {"name", "file", "filename", "file name", "path", "image", "photo"},
        [TAG] = {"tag", "tags", "keyword", "label"},
        [USER] = {"user", "username", "person", "author"},
        [HASH] = {"hash"},
    };
    g_autofree char *lower = g_ascii_strdown(title, -1);
    int column = 0;
    while (column < COLUMNS && !g_strv_contains(titles[column], lower))
        column++;
    return column;
}

static bool read_header(lk_fields row, layout *out)
{
    layout found = {{SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}, row.count, true};
    for (size_t n = row.count; n-- > 0;) {
        int column = column_titled(row.at[n].text);
        if (column < COLUMNS)
            found.places[column] = n;
    }
    bool is_header = found.places[NAME] != SIZE_MAX && found.places[TAG] != SIZE_MAX;
    if (is_header)
        *out = found;
    return is_header;
}

static size_t fit(lk_fields row)
{
    return read_header(row, &(layout){}) ? LK_TABLE_SAMPLE : row.count >= 2;
}

/* Only the tables that have hashes are ours, with our apostrophes. */
static const char *field(lk_fields row, const layout *l, int column)
{
    const char *text = l->places[column] < row.count ? row.at[l->places[column]].text : "";
    bool ours = l->places[HASH] < (l->headed ? l->width : row.count);
    return text + (ours && *text == '\'' && text[1] && strchr(GUARDED, text[1]));
}

static bool parse_hash(const char *text, uint8_t hash[HASH_BYTES])
{
    if (strlen(text) != 2UL * HASH_BYTES || text[strspn(text, "0123456789abcdefABCDEF")])
        return false;
    for (size_t i = 0; i < HASH_BYTES; i++)
        hash[i] = (uint8_t)(16 * g_ascii_xdigit_value(text[2 * i]) +
                            g_ascii_xdigit_value(text[2 * i + 1]));
    return true;
}

static bool read_row(lk_table *table, const layout *l, void (*take)(const lk_tag_row *, void *),
                     void *context, lk_error *error)
{
    lk_fields row = lk_table_fields(table);
    uint8_t hash[HASH_BYTES];
    bool hashed = parse_hash(field(row, l, HASH), hash);
    if (row.count > l->width || (!l->headed && row.count > HASH && !hashed))
        return lk_table_fail(table, error,
                             "too many fields; a row is a name, a tag and a user, each "
                             "in double quotes if it holds the separator");
    if (!*field(row, l, TAG) || (!*field(row, l, NAME) && !hashed))
        return lk_table_fail(table, error,
                             "a row needs a file's name and a tag, as in: beach.jpg,holiday");

    const char *who = field(row, l, USER);
    g_autofree char *tag = lk_tag_clean(field(row, l, TAG), "tag", error);
    g_autofree char *user = tag && *who ? lk_tag_clean(who, "user's name", error) : nullptr;
    if (!tag || (*who && !user)) {
        lk_table_blame(table, error);
        return false;
    }
    take(&(lk_tag_row){field(row, l, NAME), tag, user, hashed ? hash : nullptr}, context);
    return true;
}

/* How many rows stand above the header, or 0 if there is none. */
static size_t count_titles(lk_table *table)
{
    for (size_t n = 0; n < LK_TABLE_SAMPLE; n++)
        if (read_header(lk_table_peek(table, n), &(layout){}))
            return n;
    return 0;
}

bool lk_tag_table_read(const char *file, void (*take)(const lk_tag_row *row, void *context),
                       void *context, lk_error *error)
{
    g_autoptr(lk_table) table = lk_table_open(file, fit, error);
    if (!table)
        return false;
    layout l = {{NAME, TAG, USER, HASH}, COLUMNS, false};
    for (size_t n = 0, titles = count_titles(table); lk_table_next(table); n++) {
        lk_fields row = lk_table_fields(table);
        bool is_title = n < titles && row.count == 1;
        if (!is_title && !read_header(row, &l) && !read_row(table, &l, take, context, error))
            return false;
    }
    return lk_table_ok(table, error);
}

static void append(GString *out, const char *text, char after)
{
    g_autofree char *guarded =
        g_strconcat(*text && strchr(GUARDED, *text) ? "'" : "", text, nullptr);
    lk_append_field(out, guarded, false);
    g_string_append_c(out, after);
}

GString *lk_tag_table_text(const lk_tags *tags)
{
    GString *out = g_string_new(HEADER);
    for (const lk_tag *tag = tags->tags; tag < tags->tags + tags->count; tag++) {
        append(out, tag->name, ',');
        append(out, tag->tag, ',');
        append(out, tag->user, ',');
        append(out, tag->hash, '\n');
    }
    return out;
}

bool lk_tag_table_would_destroy(const char *file)
{
    if (!lk_outfile_would_replace(file))
        return false;
    char start[sizeof HEADER];
    FILE *old = fopen(file, "re");
    bool ours = old && fgets(start, sizeof start, old) && g_str_equal(start, HEADER);
    if (old)
        (void)fclose(old);
    return !ours;
}
