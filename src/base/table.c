#include "base/table.h"

#define SEPARATORS "\t;,| "

struct lk_table {
    char *path;
    lk_lines *lines;
    char separator;
    lk_line sample[LK_TABLE_SAMPLE]; /* copies of the first rows */
    size_t sampled, replayed;
    lk_line line;
    GArray *fields;
    GString *texts; /* of the fields */
};

static bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static bool ends_field(char c, char separator)
{
    return !c || c == separator || (c == '\t' && separator == ' ');
}

/* The end of the quoted field at `p`, or NULL if the quotes do not enclose the whole field. */
static const char *skip_quoted(const char *p, char separator)
{
    if (*p != '"')
        return nullptr;
    do
        p = strchr(p + 1, '"');
    while (p && *++p == '"');
    const char *next = p;
    while (next && !ends_field(*next, separator) && is_padding(*next, separator))
        next++;
    return next && ends_field(*next, separator) ? p : nullptr;
}

/* Finds the field at `*at`, and leaves that at the separator after it. */
static lk_field find_field(const char *line, size_t *at, char separator)
{
    while (is_padding(line[*at], separator))
        ++*at;
    const char *closed = skip_quoted(line + *at, separator);
    lk_field field = {.start = *at, .quoted = closed != nullptr};
    if (closed)
        *at = (size_t)(closed - line);
    while (!ends_field(line[*at], separator))
        ++*at;
    for (field.end = *at; field.end > field.start && is_padding(line[field.end - 1], separator);)
        field.end--;
    return field;
}

static char *copy_field(const char *line, lk_field *field, char *out)
{
    field->text = out;
    for (size_t i = field->start + field->quoted; i < field->end - field->quoted; i++) {
        *out++ = line[i];
        i += field->quoted && line[i] == '"';
    }
    *out = '\0';
    return out + 1;
}

lk_fields lk_table_fields(lk_table *table)
{
    const char *line = table->line.text;
    char *out = g_string_set_size(table->texts, table->line.length + 1 + LK_LINE_PADDING)->str;
    size_t at = 0, count = 1;
    g_array_set_size(table->fields, 0);
    do {
        lk_field field = find_field(line, &at, table->separator);
        out = copy_field(line, &field, out);
        g_array_append_val(table->fields, field);
        if (*field.text)
            count = table->fields->len;
    } while (line[at++]);
    memset(out, 0, LK_LINE_PADDING);
    return (lk_fields){(const lk_field *)(void *)table->fields->data, count};
}

char *lk_table_join(const lk_table *table, size_t first, size_t last)
{
    const lk_field *at = (const lk_field *)(void *)table->fields->data;
    return first == last
               ? g_strdup(at[first].text)
               : g_strndup(table->line.text + at[first].start, at[last].end - at[first].start);
}

/* Whether the line is only separators and empty quotes, or the mark that ends a DOS file. */
static bool is_empty(const char *line)
{
    for (;; line += 2) {
        line += strspn(line, SEPARATORS "\x1A");
        if (line[0] != '"' || line[1] != '"' || line[2] == '"')
            return !*line;
    }
}

static bool read_row(lk_table *table, lk_line *line)
{
    while (lk_lines_next(table->lines, line)) {
        bool comment = line->text[0] == '#' && (line->text[1] == ' ' || !line->text[1]);
        if (!comment && !is_empty(line->text))
            return true;
    }
    return false;
}

static void take_sample(lk_table *table)
{
    for (lk_line line; table->sampled < LK_TABLE_SAMPLE && read_row(table, &line);) {
        line.text = memcpy(g_malloc0(line.length + 1 + LK_LINE_PADDING), line.text, line.length);
        table->sample[table->sampled++] = line;
    }
}

static char best_separator(lk_table *table, lk_fit_fn fit)
{
    char best = ' ';
    size_t best_fit = 0;
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        table->separator = *candidate;
        size_t total = 0;
        for (size_t n = 0; n < table->sampled; n++)
            total += fit(lk_table_peek(table, n));
        if (total > best_fit) {
            best = *candidate;
            best_fit = total;
        }
    }
    return best;
}

lk_table *lk_table_open(const char *path, lk_fit_fn fit, lk_error *error)
{
    lk_lines *lines = lk_lines_open(path, error);
    if (!lines)
        return nullptr;
    g_autoptr(lk_table) table = g_new0(lk_table, 1);
    table->path = g_strdup(path);
    table->lines = lines;
    table->fields = g_array_new(FALSE, FALSE, sizeof(lk_field));
    table->texts = g_string_new(nullptr);
    take_sample(table);
    table->separator = best_separator(table, fit);
    return lk_table_ok(table, error) ? g_steal_pointer(&table) : nullptr;
}

void lk_table_close(lk_table *table)
{
    for (size_t n = 0; n < table->sampled; n++)
        g_free((char *)table->sample[n].text);
    g_string_free(table->texts, TRUE);
    g_array_unref(table->fields);
    lk_lines_close(table->lines);
    g_free(table->path);
    g_free(table);
}

char lk_table_separator(const lk_table *table)
{
    return table->separator;
}

lk_fields lk_table_peek(lk_table *table, size_t n)
{
    if (n >= table->sampled)
        return (lk_fields){};
    table->line = table->sample[n];
    return lk_table_fields(table);
}

bool lk_table_next(lk_table *table)
{
    if (table->replayed == table->sampled)
        return read_row(table, &table->line);
    table->line = table->sample[table->replayed++];
    return true;
}

bool lk_table_ok(const lk_table *table, lk_error *error)
{
    return lk_lines_ok(table->lines, error);
}

const lk_line *lk_table_line(const lk_table *table)
{
    return &table->line;
}

bool lk_table_blame(const lk_table *table, lk_error *error)
{
    if (error && error->status == LK_ERROR_USAGE)
        error->status = LK_ERROR_INPUT;
    return lk_fail_within(error, "%s:%zu", table->path, table->line.number);
}

void lk_append_field(GString *out, const char *text, bool always_quote)
{
    bool odd_start = strchr("#\xEF\xFE\xFF", *text); /* as of a comment or a byte order mark */
    bool quote = always_quote || odd_start || strpbrk(text, SEPARATORS "\"\r\n");
    if (!quote) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}
