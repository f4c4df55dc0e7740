/* Ground truth by concept. Every name that has a concept is a query, and what shares any of its
 * concepts is relevant to it. */
#include "base/table.h"
#include "eval/truth.h"

enum {
    MOST_HEADINGS = 8
};

typedef struct {
    lk_truth *truth;
    GHashTable *concepts;    /* lk_group by name */
    lk_question **questions; /* by entry */
} builder;

static builder start(lk_truth *truth)
{
    return (builder){truth, g_hash_table_new(g_str_hash, g_str_equal),
                     g_new0(lk_question *, truth->roster->count)};
}

static void finish(builder *b)
{
    g_hash_table_unref(b->concepts);
    g_free(b->questions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(builder, finish)

/* False if the entry has the concept already. */
static bool add_member(builder *b, const char *concept_name, size_t entry, const char *name)
{
    lk_group *group = g_hash_table_lookup(b->concepts, concept_name);
    if (!group) {
        group = lk_truth_add_group(b->truth, concept_name);
        g_hash_table_insert(b->concepts, group->name, group);
    }
    if (!b->questions[entry])
        b->questions[entry] = lk_truth_add_question(b->truth, name, (uint32_t)entry);
    if (g_ptr_array_find(b->questions[entry]->groups, group, nullptr))
        return false;
    g_ptr_array_add(b->questions[entry]->groups, group);
    g_array_append_vals(group->judgments, &(lk_judgment){(uint32_t)entry, 1}, 1);
    lk_truth_spell(b->truth, entry, name);
    return true;
}

bool lk_read_concept_folders(lk_truth *truth, lk_error *error)
{
    g_auto(builder) b = start(truth);
    for (size_t entry = 0; entry < truth->roster->count; entry++) {
        const char *name = truth->roster->names[entry];
        g_autofree char *path = g_strdelimit(g_strdup(name), *name == '/' ? "" : "\\", '/');
        g_autofree char *parent = g_path_get_dirname(path);
        g_autofree char *folder = g_path_get_basename(parent);
        if (strchr(path, '/'))
            add_member(&b, folder, entry, name);
    }
    return truth->groups->len > 1 ||
           lk_fail(error, LK_ERROR_INPUT,
                   "the collection is not divided into folders; give each concept its own, or "
                   "list them in a file for --truth");
}

static size_t is_pair(lk_fields row)
{
    return row.count == 2 ? 2 : row.count > 2;
}

static bool read_line(builder *b, lk_table *table, lk_error *error)
{
    lk_finder *finder = b->truth->roster->finder;
    lk_fields row = lk_table_fields(table);
    if (row.count < 2 || !*row.at[0].text)
        return lk_table_fail(table, error, "a line must be a concept and then a name");
    g_autofree char *name = lk_table_join(table, 1, row.count - 1);
    size_t entry;
    if (lk_finder_match(finder, name, &entry, error))
        return add_member(b, row.at[0].text, entry, name) ||
               lk_table_fail(table, error, "'%s' is repeated under %s; remove one", name,
                             row.at[0].text);
    if (!b->truth->questions->len && lk_finder_match(finder, row.at[0].text, &entry, nullptr))
        return lk_table_fail(table, error,
                             "'%s' is not in the collection; the concept goes first, "
                             "and then the name",
                             name);
    return lk_table_blame(table, error);
}

static bool names_an_item(const builder *b, lk_fields row)
{
    size_t entry;
    return row.count <= 2 &&
           lk_finder_match(b->truth->roster->finder, row.at[row.count - 1].text, &entry, nullptr);
}

/* A line at the top that names nothing is a title or a header, if its first word is no other line's
 * concept. Were it data after all, it would be alone in its concept, and make no difference. */
typedef struct {
    char *word;
    lk_error failure;
} heading;

static void clear_heading(void *data)
{
    g_free(((heading *)data)->word);
}

static bool check_headings(const builder *b, const GArray *headings, lk_error *error)
{
    const heading *list = (const void *)headings->data;
    for (guint n = 0; n < headings->len; n++)
        if (g_hash_table_contains(b->concepts, list[n].word))
            return lk_fail_as(error, &list[n].failure);
    if (b->truth->questions->len || !headings->len)
        return true;
    /* No line was good. The first may be a header, unless the second has the same concept. */
    bool header = headings->len > 1 && !g_str_equal(list[0].word, list[1].word);
    return lk_fail_as(error, &list[header].failure);
}

bool lk_read_concept_lines(lk_truth *truth, const char *path, lk_error *error)
{
    g_autoptr(lk_table) table = lk_table_open(path, is_pair, error);
    if (!table)
        return false;
    g_auto(builder) b = start(truth);
    g_autoptr(GArray) headings = g_array_new(FALSE, FALSE, sizeof(heading));
    g_array_set_clear_func(headings, clear_heading);
    for (heading line; headings->len <= MOST_HEADINGS && lk_table_next(table);) {
        if (read_line(&b, table, &line.failure))
            continue;
        if (truth->questions->len || names_an_item(&b, lk_table_fields(table)))
            return lk_fail_as(error, &line.failure);
        line.word = g_strdup(lk_table_fields(table).at[0].text);
        g_array_append_val(headings, line);
    }
    return lk_table_ok(table, error) && check_headings(&b, headings, error) &&
           (truth->questions->len ||
            lk_fail(error, LK_ERROR_INPUT, "%s is empty; it should have 'concept name' lines",
                    path));
}
