#include "ingest/address.h"

#include "base/path.h"
#include "text/unicode.h"

#include <unistd.h>

enum {
    LONGEST = 4096
};

/* Without its query, fragment and escapes, and with Windows' slashes turned. */
static char *plain(const char *address)
{
    g_autofree char *path = g_strstrip(g_strndup(address, MIN(strcspn(address, "?#"), LONGEST)));
    char *unescaped = g_uri_unescape_string(g_strdelimit(path, "\\", '/'), nullptr);
    return unescaped ? unescaped : g_steal_pointer(&path);
}

/* What follows "scheme://" or "//", or NULL. */
static const char *after_scheme(const char *address)
{
    const char *end = address + strspn(address, G_CSET_a_2_z G_CSET_A_2_Z);
    return g_str_has_prefix(end, "://")      ? end + 3
           : g_str_has_prefix(address, "//") ? address + 2
                                             : nullptr;
}

/* `path` starts with a slash. */
static char *find_below_roots(const char *path, const char *page, size_t folder_length)
{
    g_autofree char *root = g_strdup(page);
    g_autofree char *within = g_canonicalize_filename(path, "/");
    for (char *end; (end = strrchr(root, '/')) && (size_t)(end - root) >= folder_length;) {
        *end = '\0';
        g_autofree char *name = g_strconcat(root, within, nullptr);
        if (access(name, F_OK) == 0)
            return g_steal_pointer(&name);
    }
    return nullptr;
}

static char *resolve(const char *path, const char *page, size_t folder_length)
{
    const char *host = after_scheme(path);
    if (!host && *path != '/') {
        g_autofree char *folder = g_path_get_dirname(page);
        return g_canonicalize_filename(path, folder);
    }
    const char *rooted = host ? strchr(host, '/') : path;
    if (!rooted)
        return nullptr;
    char *name = host ? find_below_roots(host - 1, page, folder_length) : nullptr;
    name = name ? name : find_below_roots(rooted, page, folder_length);
    bool local = !host || g_ascii_strncasecmp(path, "file:", 5) == 0;
    return name || !local ? name : lk_path_absolute(rooted);
}

char *lk_address_resolve(const char *address, const char *base, const char *page,
                         size_t folder_length)
{
    g_autofree char *path = plain(address), *start = plain(base);
    char *end = strrchr(start, '/');
    if (!end || after_scheme(path) || *path == '/')
        return resolve(path, page, folder_length);
    end[1] = '\0';
    g_autofree char *whole = g_strconcat(start, path, nullptr);
    char *name = resolve(whole, page, folder_length);
    return name ? name : resolve(path, page, folder_length);
}

char *lk_address_words(const char *address)
{
    g_autofree char *path = plain(address);
    const char *host = after_scheme(path);
    g_autofree char *stem = lk_path_stem(host ? host : path);
    return lk_decode(stem, strlen(stem), nullptr);
}
