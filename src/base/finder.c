#include "base/finder.h"

#include "base/path.h"

enum {
    MOST_PARTS = 32,
    MOST_ZEROS = 16,
};

/* The numbers, from 1, of up to two names that share a key. */
typedef struct {
    size_t first, second;
} fits;

struct lk_finder {
    const char *const *names;
    size_t count;
    /* By how many parts they keep, and whether they drop the extension; each made on first use. */
    GHashTable *endings[MOST_PARTS][2];
};

lk_finder *lk_finder_new(const char *const *names, size_t count)
{
    return g_memdup2(&(lk_finder){.names = names, .count = count}, sizeof(lk_finder));
}

void lk_finder_free(lk_finder *finder)
{
    for (size_t parts = 0; parts < MOST_PARTS; parts++)
        for (int bare = 0; bare < 2; bare++)
            g_clear_pointer(&finder->endings[parts][bare], g_hash_table_unref);
    g_free(finder);
}

bool lk_finder_exact(const lk_finder *finder, const char *name, size_t *found)
{
    const char *const *entry =
        finder->count ? bsearch(&name, finder->names, finder->count, sizeof *entry, lk_by_name)
                      : nullptr;
    if (entry)
        *found = (size_t)(entry - finder->names);
    return entry != nullptr;
}

static char *plain_form(const char *name)
{
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\'))
        name += 2;
    bool accented = !g_str_is_ascii(name) && g_utf8_validate(name, -1, nullptr);
    return g_strdelimit(accented ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name),
                        "\\", '/');
}

/* What follows the last slash but `slashes`. */
static const char *ending(const char *name, size_t slashes)
{
    const char *p = name + strlen(name);
    while (p > name && (p[-1] != '/' || slashes-- > 0))
        p--;
    return p;
}

static GHashTable *list_endings(const lk_finder *finder, size_t slashes, bool bare)
{
    GHashTable *endings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t n = 0; n < finder->count; n++) {
        g_autofree char *name = plain_form(finder->names[n]);
        g_autofree char *stem = bare ? lk_path_stem(name) : nullptr;
        const char *key = ending(stem ? stem : name, slashes);
        fits *known = g_hash_table_lookup(endings, key);
        if (known)
            known->second = n + 1;
        else
            g_hash_table_insert(endings, g_strdup(key), g_memdup2(&(fits){n + 1, 0}, sizeof(fits)));
    }
    return endings;
}

static const fits *find_longer(lk_finder *finder, const char *name)
{
    size_t slashes = 0;
    for (const char *p = name; *p; p++)
        slashes += *p == '/';
    const fits *found = nullptr;
    for (int bare = 0; bare < 2 && !found && slashes < MOST_PARTS; bare++) {
        GHashTable **endings = &finder->endings[slashes][bare];
        if (!*endings)
            *endings = list_endings(finder, slashes, bare);
        found = g_hash_table_lookup(*endings, name);
    }
    return found;
}

static bool find_shorter(const lk_finder *finder, const char *name, size_t *found)
{
    for (const char *rest = name; rest; rest = strchr(rest, '/')) {
        rest += *rest == '/';
        if (lk_finder_exact(finder, rest, found))
            return true;
    }
    return false;
}

static bool is_digits(const char *name)
{
    return *name && !name[strspn(name, "0123456789")];
}

/* The names that a spreadsheet would have saved as this number. */
static fits find_padded(lk_finder *finder, const char *number)
{
    g_autoptr(GString) padded = g_string_new(number);
    fits all = {};
    for (int zeros = 0; zeros < MOST_ZEROS && !all.second; zeros++) {
        const fits *some = find_longer(finder, g_string_prepend_c(padded, '0')->str);
        if (some)
            all = all.first ? (fits){all.first, some->first} : *some;
    }
    return all;
}

static bool choose(const lk_finder *finder, const char *name, fits fit, size_t *found,
                   lk_error *error)
{
    if (fit.second)
        return lk_fail(error, LK_ERROR_INPUT, "'%s' could be %s or %s; give more of its path", name,
                       finder->names[fit.first - 1], finder->names[fit.second - 1]);
    *found = fit.first - 1;
    return true;
}

/* "005" is not taken for "5", which may be merely the number of a row that has no name. */
static bool fail_as_unknown(const lk_finder *finder, const char *name, lk_error *error)
{
    size_t n;
    if (is_digits(name) &&
        lk_finder_exact(finder, name + MIN(strspn(name, "0"), strlen(name) - 1), &n))
        return lk_fail(error, LK_ERROR_NOT_FOUND,
                       "'%s' is not in the collection, though '%s' is; its rows have lost their "
                       "leading zeros, or have no names and are numbered",
                       name, finder->names[n]);
    return lk_fail(error, LK_ERROR_NOT_FOUND, "'%s' is not in the collection%s%s", name,
                   finder->count ? ", whose names are like " : "",
                   finder->count ? finder->names[0] : "");
}

bool lk_finder_match(lk_finder *finder, const char *name, size_t *found, lk_error *error)
{
    if (lk_finder_exact(finder, name, found))
        return true;
    g_autofree char *plain = plain_form(name);
    const fits *longer = find_longer(finder, plain);
    if (longer)
        return choose(finder, name, *longer, found, error);
    g_autofree char *stem = lk_path_stem(plain);
    if (find_shorter(finder, plain, found) || find_shorter(finder, stem, found))
        return true;
    fits padded = is_digits(name) ? find_padded(finder, name) : (fits){};
    return padded.first ? choose(finder, name, padded, found, error)
                        : fail_as_unknown(finder, name, error);
}
