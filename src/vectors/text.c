/* Vectors as text: a name, then the values, a row a line. */
#include "vectors/format.h"
#include "vectors/layout.h"
#include "vectors/number.h"

typedef struct {
    lk_table *table;
    lk_layout layout;
    char *name;
} reader;

static void *open_text(const char *path, size_t *width, lk_error *error)
{
    lk_table *table = lk_table_open(path, lk_count_values, error);
    if (!table)
        return nullptr;
    reader text = {.table = table, .layout = lk_guess_layout(table)};
    for (size_t n = 0; n < text.layout.headings; n++)
        lk_table_next(table);
    *width = text.layout.width;
    return g_memdup2(&text, sizeof text);
}

static void close_text(void *state)
{
    reader *text = state;
    lk_table_close(text->table);
    g_free(text->name);
    g_free(text);
}

/* Reads a row that has no quotes, padding or flaws, as nearly all do, without splitting it. */
static bool read_plain(reader *text, float *values)
{
    const lk_layout *layout = &text->layout;
    const lk_line *line = lk_table_line(text->table);
    char separator = lk_table_separator(text->table);
    const char *start = line->text + strspn(line->text, " "), *end = line->text + line->length;
    while (end > start && (end[-1] == separator || end[-1] == ' '))
        end--;
    size_t name = layout->named ? strcspn(start, (char[]){separator, '\t', '"', 0}) : 0;
    const char *numbers = start + name + layout->named;
    if (separator == layout->mark || numbers >= end ||
        (layout->named && (!name || start[name] != separator || start[name - 1] == ' ')) ||
        !lk_scan_numbers(numbers, (size_t)(end - numbers), separator, layout->mark, values,
                         layout->width))
        return false;
    text->name = layout->named ? g_strndup(start, name) : nullptr;
    return true;
}

/* A name takes one field or, between blanks, all up to the last that is no number. */
static size_t name_fields(const reader *text, lk_fields row)
{
    if (!text->layout.named)
        return 0;
    bool spaced = lk_table_separator(text->table) == ' ' && !row.at[0].quoted;
    return spaced && row.count > text->layout.width + 1 ? row.count - lk_count_values(row) : 1;
}

static bool read_split(reader *text, float *values, lk_error *error)
{
    lk_fields row = lk_table_fields(text->table);
    size_t first = name_fields(text, row), width = text->layout.width;
    text->name = first ? lk_table_join(text->table, 0, first - 1) : nullptr;
    if (row.count - first != width)
        return lk_table_fail(text->table, error, "this row has %zu value%s where others have %zu%s",
                             row.count - first, row.count - first == 1 ? "" : "s", width,
                             first && row.count - first > width
                                 ? "; if part of that is its name, put the name in double quotes"
                                 : "");
    for (size_t i = 0; i < width; i++)
        if (!lk_parse_value(row.at[first + i].text, text->layout.mark, &values[i]))
            return lk_table_fail(text->table, error,
                                 "value %zu is '%.40s', not a number like 1234%c5", i + 1,
                                 row.at[first + i].text, text->layout.mark);
    return true;
}

static lk_read next_text(void *state, lk_vector_row *row, lk_error *error)
{
    reader *text = state;
    g_clear_pointer(&text->name, g_free);
    if (!lk_table_next(text->table))
        return lk_table_ok(text->table, error) ? LK_READ_END : LK_READ_FAILED;
    if (!read_plain(text, row->values) && !read_split(text, row->values, error))
        return LK_READ_FAILED;
    row->name = text->name;
    row->line = lk_table_line(text->table)->number;
    return LK_READ_ROW;
}

static void append_row(GString *out, char separator, const char *name, const float *values,
                       size_t width)
{
    lk_append_field(out, name, lk_name_needs_quotes(name));
    for (size_t i = 0; i < width; i++)
        lk_append_number(g_string_append_c(out, separator), values[i]);
    g_string_append_c(out, '\n');
}

#define TEXT_FORMAT(id, suffix, separator)                                                     \
    static void append_##id(GString *out, const char *name, const float *values, size_t width) \
    {                                                                                          \
        append_row(out, separator, name, values, width);                                       \
    }                                                                                          \
    const lk_vector_format lk_##id##_format = {                                                \
        .extension = suffix,                                                                   \
        .named = true,                                                                         \
        .open = open_text,                                                                     \
        .next = next_text,                                                                     \
        .close = close_text,                                                                   \
        .append_row = append_##id,                                                             \
    };

TEXT_FORMAT(text, ".txt", ' ')
TEXT_FORMAT(csv, ".csv", ',')
TEXT_FORMAT(tsv, ".tsv", '\t')
