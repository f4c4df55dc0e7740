/* The queries of qrels as "query kind value" lines. A query has a line for each of its clues. */
#include "base/choice.h"
#include "base/table.h"
#include "eval/truth.h"

typedef struct {
    lk_choice choice;
    lk_clue_kind kind;
    bool is_file;
    double weight;
} sort;

static const sort sorts[] = {
    {{"text", nullptr}, LK_CLUE_TEXT, false, 1},
    {{"example", nullptr}, LK_CLUE_EXAMPLE, true, 1},
    {{"not", nullptr}, LK_CLUE_EXAMPLE, true, LK_UNLIKE_WEIGHT},
    {{"color", nullptr}, LK_CLUE_COLOR, false, 1},
    {{"sketch", nullptr}, LK_CLUE_SKETCH, true, 1},
};

static const lk_choice *sort_at(size_t n)
{
    return n < G_N_ELEMENTS(sorts) ? &sorts[n].choice : nullptr;
}

static const sort *sort_of(lk_fields row, lk_error *error)
{
    if (row.count >= 3)
        return lk_choose(sort_at, "kind of clue", row.at[1].text, error);
    lk_set_error(error, LK_ERROR_INPUT, "a line must be a query, a kind of clue and its value");
    return nullptr;
}

static size_t is_clue(lk_fields row)
{
    return sort_of(row, nullptr) != nullptr;
}

/* Quotes around words ask for a phrase, unless it is a spreadsheet that has put them there. */
static char *value_of(lk_table *table, lk_fields row, lk_clue_kind kind)
{
    const lk_field *last = &row.at[row.count - 1];
    bool typed = kind == LK_CLUE_TEXT && g_ascii_isspace(lk_table_separator(table)) &&
                 !row.at[1].quoted && !strchr(last->text, '"');
    return typed ? g_strndup(lk_table_line(table)->text + row.at[2].start,
                             last->end - row.at[2].start)
                 : lk_table_join(table, 2, row.count - 1);
}

static void clear_clue(void *clue)
{
    g_free((char *)((lk_clue *)clue)->text);
}

GArray *lk_clues_new(void)
{
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(lk_clue));
    g_array_set_clear_func(clues, clear_clue);
    return clues;
}

static bool read_line(lk_truth *truth, lk_table *table, const char *path, lk_error *error)
{
    lk_fields row = lk_table_fields(table);
    const sort *s = sort_of(row, error);
    if (!s)
        return false;
    g_autofree char *value = value_of(table, row, s->kind), *file = nullptr;
    uint32_t entry = LK_NO_ENTRY;
    if (s->is_file && !lk_truth_locate(truth, path, value, &entry, &file, error))
        return false;
    GArray *clues = g_hash_table_lookup(truth->clues, row.at[0].text);
    if (!clues)
        g_hash_table_insert(truth->clues, g_strdup(row.at[0].text), clues = lk_clues_new());
    const char *text = entry != LK_NO_ENTRY ? truth->roster->names[entry] : file ? file : value;
    lk_clue clue = {.kind = s->kind, .text = g_strdup(text), .weight = s->weight};
    g_array_append_val(clues, clue);
    return true;
}

/* A line whose blanks are no-break spaces has come as one field. */
static char *first_word(lk_fields row)
{
    const char *text = row.at[0].text, *blank = strstr(text, "\u00A0");
    return blank ? g_strndup(text, (size_t)(blank - text)) : g_strdup(text);
}

/* What comes before the first clue is a heading, unless it turns out to be of a query. */
bool lk_read_clues(lk_truth *truth, const char *path, lk_error *error)
{
    g_autoptr(lk_table) table = lk_table_open(path, is_clue, error);
    if (!table)
        return false;
    truth->clues =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) headings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    while (lk_table_next(table)) {
        lk_fields row = lk_table_fields(table);
        if (!g_hash_table_size(truth->clues) && !is_clue(row)) {
            if (row.count > 3 && lk_table_separator(table) != ' ')
                return lk_table_fail(table, error, "keep only the columns query, kind and value");
            g_hash_table_add(headings, first_word(row));
        } else if (g_hash_table_contains(headings, row.at[0].text)) {
            return lk_table_fail(table, error, "an earlier line for %s has no known kind of clue",
                                 row.at[0].text);
        } else if (!read_line(truth, table, path, error)) {
            return lk_table_blame(table, error);
        }
    }
    return lk_table_ok(table, error) &&
           (g_hash_table_size(truth->clues) ||
            lk_fail(error, LK_ERROR_INPUT, "%s has no line like 'query text red bus'", path));
}
