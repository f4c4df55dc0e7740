#include "vectors/layout.h"

#include "vectors/number.h"

#include <math.h>

bool lk_parse_value(const char *text, char mark, float *value)
{
    static const char *const words[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none"};
    static const char minus[] = "\u2212"; /* as in a table copied from a page */
    bool negated = g_str_has_prefix(text, minus) && g_ascii_isdigit(text[strlen(minus)]);
    const char *end = lk_scan_number(text + (negated ? strlen(minus) : 0), mark, value);
    if (end && negated)
        *value = -*value;
    if (end)
        return !*end && end[-1] != ',';
    *value = NAN;
    for (size_t n = 0; n < G_N_ELEMENTS(words); n++)
        if (g_ascii_strcasecmp(text + (*text == '-' || *text == '+'), words[n]) == 0)
            return true;
    return false;
}

static bool is_number(const char *text)
{
    float value;
    return lk_parse_value(text, '.', &value) || lk_parse_value(text, ',', &value);
}

static bool is_fraction(const char *text)
{
    return strpbrk(text, ".,-+") && is_number(text);
}

/* Whether a header would call the column of names this. */
static bool titles_names(const char *text)
{
    static const char *const words[] = {"name", "id",       "image", "file",
                                        "path", "filename", "index", nullptr};
    g_autofree char *word = g_ascii_strdown(text, -1);
    return g_strv_contains(words, word);
}

bool lk_name_needs_quotes(const char *name)
{
    g_autofree char *padded = g_malloc0(strlen(name) + 1 + LK_LINE_PADDING);
    return is_fraction(memcpy(padded, name, strlen(name) + 1)) || titles_names(name);
}

/* Quotes around the first field and not around the values mark it as a name, whatever it says. */
static bool has_quoted_name(lk_fields row)
{
    return row.at[0].quoted && !row.at[row.count - 1].quoted;
}

size_t lk_count_values(lk_fields row)
{
    size_t count = 0;
    while (count + 1 < row.count && is_number(row.at[row.count - 1 - count].text))
        count++;
    return count;
}

/* The commonest number of values in a row. Among equals the first wins, unless it is a lone value,
 * which may be the end of a title. */
static size_t usual_count(lk_table *table)
{
    size_t counts[LK_TABLE_SAMPLE], rows = 0, usual = 0, most = 0;
    for (lk_fields row; (row = lk_table_peek(table, rows)).count; rows++)
        counts[rows] = lk_count_values(row);
    for (size_t n = 0; n < rows; n++) {
        size_t votes = counts[n] > 1;
        for (size_t other = 0; other < rows; other++)
            votes += counts[other] == counts[n] ? 2 : 0;
        if (counts[n] && votes > most) {
            usual = counts[n];
            most = votes;
        }
    }
    return usual;
}

/* A header such as pandas writes: a word for the names, or nothing, then 0 1 2 ... or 1 2 3 ... */
static bool numbers_columns(lk_fields row)
{
    size_t skipped = row.count > 1 && g_str_equal(row.at[1].text, "0");
    for (size_t n = 1; n < row.count; n++) {
        guint64 number = n - skipped;
        if (!g_ascii_string_to_unsigned(row.at[n].text, 10, number, number, nullptr, nullptr))
            return false;
    }
    return !*row.at[0].text || (titles_names(row.at[0].text) && !has_quoted_name(row));
}

/* A first row that is merely ragged, or has a bad value, must not pass for a heading. */
static bool is_heading(lk_fields row, size_t values)
{
    size_t numbers = 0;
    for (size_t n = 1; n < row.count; n++)
        numbers += is_number(row.at[n].text);
    if (!numbers || numbers_columns(row))
        return true;
    if (row.count == values + 1 || lk_count_values(row) >= values)
        return false;
    bool gives_shape = row.count == 2 && g_ascii_strtoull(row.at[1].text, nullptr, 10) == values;
    bool measured = is_fraction(row.at[row.count - 1].text);
    return gives_shape || 2 * numbers < row.count || (!measured && 4 * numbers <= values);
}

lk_layout lk_guess_layout(lk_table *table)
{
    lk_layout layout = {.width = usual_count(table), .mark = '.'};
    lk_fields row;
    while ((row = lk_table_peek(table, layout.headings)).count && is_heading(row, layout.width))
        layout.headings++;

    /* Whole numbers in the first column are names, like 005. Fractions there are values. */
    bool any_word = false, any_fraction = false;
    size_t points = 0, commas = 0;
    for (size_t n = layout.headings; (row = lk_table_peek(table, n)).count; n++) {
        any_word |= !is_number(row.at[0].text) || has_quoted_name(row);
        any_fraction |= is_fraction(row.at[0].text);
        for (size_t i = row.count - lk_count_values(row); i < row.count; i++) {
            points += strchr(row.at[i].text, '.') != nullptr;
            commas += strchr(row.at[i].text, ',') != nullptr;
        }
    }
    layout.named = any_word || !any_fraction;
    layout.width += !layout.named;
    layout.mark = commas > points ? ',' : '.';
    return layout;
}
