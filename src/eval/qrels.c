/* Ground truth as TREC's qrels: "query 0 name grade", or the same without the 0. */
#include "base/path.h"
#include "base/table.h"
#include "eval/truth.h"

typedef struct {
    lk_truth *truth;
    const char *path;
    GHashTable *questions; /* by name */
    GHashTable *vectors;   /* the place of each in truth->vectors->names, by name */
    GHashTable *pairs;     /* of a group and an entry, that have a grade */
} reader;

static bool parse_grade(const char *text, int *grade)
{
    char *end;
    double value = g_ascii_strtod(text, &end);
    bool whole = *text && !*end && value >= -1e6 && value <= 1e6 && value == (int)value;
    *grade = whole ? (int)value : 0;
    return whole;
}

static size_t is_judgment(lk_fields row)
{
    int grade;
    return row.count < 3 || !parse_grade(row.at[row.count - 1].text, &grade) ? 0
           : row.count <= 4                                                  ? 2
                                                                             : 1;
}

/* The field between the query and the name, or 0 if there is none. */
static size_t find_iteration(lk_fields row)
{
    for (size_t n = 1; n + 2 < row.count; n++)
        if (g_str_equal(row.at[n].text, "0") || g_str_equal(row.at[n].text, "Q0"))
            return n;
    return row.count == 4;
}

/* trec_eval cannot read a name with blanks, so they may be written as in a URL. */
static bool match(const lk_truth *truth, const char *name, size_t *entry, lk_error *error)
{
    g_autofree char *unescaped = strchr(name, '%') ? g_uri_unescape_string(name, nullptr) : nullptr;
    lk_finder *finder = truth->roster->finder;
    return lk_finder_match(finder, name, entry, error) ||
           (unescaped && lk_finder_match(finder, unescaped, entry, nullptr));
}

/* The file that a query names, from the folder of `list` or the current one; or NULL. */
static char *find_file(const char *list, const char *name)
{
    g_autofree char *absolute = g_canonicalize_filename(list, nullptr);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *unescaped = g_uri_unescape_string(name, nullptr);
    for (int n = 0; n < (unescaped ? 4 : 2); n++) {
        g_autofree char *path =
            g_canonicalize_filename(n < 2 ? name : unescaped, n % 2 ? nullptr : folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return nullptr;
}

static void ask_by(lk_question *question, lk_clue clue)
{
    question->clues = lk_clues_new();
    g_array_append_val(question->clues, clue);
}

static bool locate_vector(const reader *r, lk_question *question, lk_error *error)
{
    const lk_vectors *vectors = r->truth->vectors;
    g_autofree char *unescaped = g_uri_unescape_string(question->name, nullptr);
    const char *const *name = g_hash_table_lookup(r->vectors, question->name);
    name = name || !unescaped ? name : g_hash_table_lookup(r->vectors, unescaped);
    if (!name)
        return lk_fail(error, LK_ERROR_INPUT, "the query '%s' is not among the query vectors",
                       question->name);
    ask_by(question,
           (lk_clue){.vector = vectors->values + (name - vectors->names) * vectors->dimensions,
                     .dimensions = vectors->dimensions});
    return true;
}

static bool locate_clues(const reader *r, lk_question *question, lk_error *error)
{
    g_autofree char *unescaped = g_uri_unescape_string(question->name, nullptr);
    GArray *clues = g_hash_table_lookup(r->truth->clues, question->name);
    clues = clues || !unescaped ? clues : g_hash_table_lookup(r->truth->clues, unescaped);
    if (!clues)
        return lk_fail(error, LK_ERROR_INPUT, "the query '%s' has no line in the file of clues",
                       question->name);
    question->clues = g_array_ref(clues);
    size_t entry;
    for (guint n = clues->len; n-- > 0;) {
        const lk_clue *clue = &g_array_index(clues, lk_clue, n);
        if (clue->kind == LK_CLUE_EXAMPLE &&
            lk_finder_exact(r->truth->roster->finder, clue->text, &entry))
            question->entry = (uint32_t)entry;
    }
    return true;
}

/* Where the collection is of files, a name that is the path of a file means that very file. */
bool lk_truth_locate(const lk_truth *truth, const char *path, const char *name, uint32_t *entry,
                     char **file, lk_error *error)
{
    const lk_roster *roster = truth->roster;
    g_autofree char *named = roster->names[0][0] == '/' ? find_file(path, name) : nullptr;
    g_autofree char *resolved = named ? lk_path_resolve(named) : nullptr;
    size_t found;
    bool listed = named ? lk_finder_exact(roster->finder, named, &found) ||
                              lk_finder_exact(roster->finder, resolved, &found)
                        : match(truth, name, &found, error);
    *entry = listed ? (uint32_t)found : LK_NO_ENTRY;
    *file = listed ? nullptr : g_steal_pointer(&named);
    return listed || *file;
}

static bool locate(const reader *r, lk_question *question, lk_error *error)
{
    if (r->truth->vectors || r->truth->clues)
        return (r->truth->clues ? locate_clues : locate_vector)(r, question, error);
    char *file;
    if (!lk_truth_locate(r->truth, r->path, question->name, &question->entry, &file, error))
        return lk_fail_within(
            error, "a query must be in the collection, a file, or in --vectors or --clues");
    if (file)
        ask_by(question, (lk_clue){.text = file});
    return true;
}

static lk_group *group_of(reader *r, const char *name, lk_error *error)
{
    lk_question *question = g_hash_table_lookup(r->questions, name);
    if (!question) {
        question = lk_truth_add_question(r->truth, name, LK_NO_ENTRY);
        lk_group *group = lk_truth_add_group(r->truth, name);
        group->number = r->truth->groups->len;
        g_ptr_array_add(question->groups, group);
        g_hash_table_insert(r->questions, question->name, question);
        if (!locate(r, question, error))
            return nullptr;
    }
    return question->groups->pdata[0];
}

static bool read_line(reader *r, lk_table *table, lk_error *error)
{
    lk_fields row = lk_table_fields(table);
    lk_judgment judgment;
    if (row.count < 3 || !parse_grade(row.at[row.count - 1].text, &judgment.grade))
        return lk_table_fail(table, error, "a line must be a query, 0, a name and a whole grade");
    size_t iteration = find_iteration(row), entry;
    g_autofree char *query = lk_table_join(table, 0, MAX(iteration, 1) - 1);
    g_autofree char *name = lk_table_join(table, iteration + 1, row.count - 2);
    lk_group *group = group_of(r, query, error);
    if (!group || !match(r->truth, name, &entry, error))
        return lk_table_blame(table, error);
    if (!g_hash_table_add(r->pairs,
                          GSIZE_TO_POINTER(group->number * r->truth->roster->count + entry)))
        return lk_table_fail(table, error, "'%s' is repeated for %s; remove one", name, query);
    judgment.entry = (uint32_t)entry;
    g_array_append_val(group->judgments, judgment);
    lk_truth_spell(r->truth, entry, name);
    return true;
}

/* A title may end in a number by chance, but then names nothing in the collection. */
static bool is_heading(const reader *r, lk_table *table)
{
    lk_fields row = lk_table_fields(table);
    size_t entry;
    return row.count < 3 ||
           (!g_str_equal(row.at[1].text, "0") && !g_str_equal(row.at[1].text, "Q0") &&
            !match(r->truth, row.at[0].text, &entry, nullptr) &&
            !match(r->truth, row.at[row.count - 2].text, &entry, nullptr));
}

static bool read_lines(reader *r, lk_table *table, const char *path, lk_error *error)
{
    const lk_vectors *vectors = r->truth->vectors;
    for (size_t n = 0; vectors && n < vectors->count; n++)
        if (!g_hash_table_insert(r->vectors, (char *)vectors->names[n], (void *)&vectors->names[n]))
            return lk_fail(error, LK_ERROR_INPUT, "the query vector '%s' is repeated",
                           vectors->names[n]);
    while (lk_table_next(table))
        if ((r->truth->questions->len || !is_heading(r, table)) && !read_line(r, table, error))
            return false;
    return lk_table_ok(table, error) &&
           (r->truth->questions->len ||
            lk_fail(error, LK_ERROR_INPUT,
                    "%s has no line like 'query 0 name grade'; 'concept name' lines go to --truth",
                    path));
}

bool lk_read_qrels(lk_truth *truth, const char *path, lk_error *error)
{
    g_autoptr(lk_table) table = lk_table_open(path, is_judgment, error);
    g_autoptr(GHashTable) questions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) vectors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) pairs = g_hash_table_new(nullptr, nullptr);
    return table &&
           read_lines(&(reader){truth, path, questions, vectors, pairs}, table, path, error);
}
