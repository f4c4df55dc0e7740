/* Building a JSON tree of 50,000 symbols would take as long as all the rest of a search by words.
 * So the text is walked once, and its strings are cut out where they lie:
 *
 *     vocab.json       {"symbol": number, ...}
 *     tokenizer.json   {"model": {"vocab": the same, "merges": ["left right" or ["left",
 * "right"]]}}
 */
#include "model/vocabulary.h"

#include "model/parts.h"

#define BLANKS " \t\r\n"

typedef struct {
    lk_vocabulary *out;
    char *at;
    int depth;
    const char *keys[3]; /* the latest at each depth */
    char *left;          /* of a merge whose right is yet to come */
} walk;

/* Returns the string that starts at the walk's place, and moves past it. NULL if it is malformed.
 */
static char *take_string(walk *w)
{
    char *start = w->at, *end = start + 1;
    bool escaped = false;
    for (; *(end += strcspn(end, "\"\\")) == '\\' && end[1]; end += 2)
        escaped = true;
    if (*end != '"')
        return nullptr;
    w->at = end + 1;
    if (!escaped) {
        *end = '\0';
        return start + 1;
    }
    size_t room = (size_t)(w->at - start);
    g_autoptr(json_t) string = json_loadb(start, room, JSON_DECODE_ANY, nullptr);
    if (string)
        g_strlcpy(start, json_string_value(string), room);
    return string ? start : nullptr;
}

static bool take_number(walk *w, char *symbol)
{
    const char *digits = w->at + 1;
    uint64_t number = g_ascii_strtoull(digits, &w->at, 10);
    if (w->at == digits || number >= INT32_MAX)
        return false;
    g_hash_table_insert(w->out->numbers, symbol, GSIZE_TO_POINTER(number + 1));
    w->out->bound = MAX(w->out->bound, number + 1);
    return true;
}

static void take_merge(walk *w, char *string)
{
    if (w->depth == 3) {
        g_hash_table_add(w->out->merges, string);
    } else if (!w->left) {
        w->left = string;
    } else {
        char *end = strchr(w->left, '\0');
        *end = ' ';
        memmove(end + 1, string, strlen(string) + 1);
        g_hash_table_add(w->out->merges, g_steal_pointer(&w->left));
    }
}

static bool is_within(const walk *w, const char *key)
{
    return w->depth >= 3 && !g_strcmp0(w->keys[1], "model") && !g_strcmp0(w->keys[2], key);
}

static bool take_entry(walk *w, bool nested)
{
    char *string = take_string(w);
    if (!string)
        return false;
    w->at += strspn(w->at, BLANKS);
    if (!nested || is_within(w, "vocab"))
        return *w->at == ':' && take_number(w, string);
    if (is_within(w, "merges"))
        take_merge(w, string);
    else if (*w->at == ':' && w->depth < 3)
        w->keys[w->depth] = string;
    return true;
}

static bool read_json(const char *folder, bool nested, lk_vocabulary *out, lk_error *error)
{
    const char *name = nested ? LK_TOKENIZER_FILE : LK_VOCABULARY_FILE;
    walk w = {.out = out, .at = out->texts[0] = lk_read_part(folder, name, error)};
    if (!w.at)
        return false;
    bool ok = true;
    while (ok && *(w.at += strcspn(w.at, "\"[]{}"))) {
        if (*w.at == '"') {
            ok = take_entry(&w, nested);
        } else {
            w.depth += strchr("[{", *w.at++) ? 1 : -1;
            w.left = nullptr;
            ok = w.depth >= 0;
        }
    }
    return (ok && !w.depth) || lk_fail(error, LK_ERROR_INPUT, "%s is damaged", name);
}

static bool read_merges(const char *folder, lk_vocabulary *out, lk_error *error)
{
    char *rest = out->texts[1] = lk_read_part(folder, LK_MERGES_FILE, error);
    while (rest)
        g_hash_table_add(out->merges, strsep(&rest, "\r\n"));
    return out->texts[1] != nullptr;
}

bool lk_vocabulary_is_paired(const char *folder)
{
    return lk_folder_has(folder, LK_VOCABULARY_FILE) && lk_folder_has(folder, LK_MERGES_FILE);
}

bool lk_vocabulary_read(const char *folder, lk_vocabulary *vocabulary, lk_error *error)
{
    *vocabulary = (lk_vocabulary){.numbers = g_hash_table_new(g_str_hash, g_str_equal),
                                  .merges = g_hash_table_new(g_str_hash, g_str_equal)};
    bool paired = lk_vocabulary_is_paired(folder);
    return read_json(folder, !paired, vocabulary, error) &&
           (!paired || read_merges(folder, vocabulary, error));
}

void lk_vocabulary_clear(lk_vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->numbers);
    g_hash_table_unref(vocabulary->merges);
    g_free(vocabulary->texts[0]);
    g_free(vocabulary->texts[1]);
}
