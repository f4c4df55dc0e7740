#include "base/path.h"

#include <glib.h>
#include <stdlib.h>

static char *without_root_slash(char *path)
{
    if (strcmp(path, "/") == 0)
        *path = '\0';
    return path;
}

char *lk_path_absolute(const char *path)
{
    return without_root_slash(g_canonicalize_filename(path, nullptr));
}

char *lk_path_existing(const char *path, struct stat *status)
{
    char *part = g_strdup(path);
    while (stat(lk_path_shown(part), status) != 0 && *part)
        *strrchr(part, '/') = '\0';
    return part;
}

char *lk_path_resolve(const char *path)
{
    char *whole = realpath(path, nullptr);
    if (whole)
        return without_root_slash(whole);

    struct stat status;
    g_autofree char *absolute = lk_path_absolute(path);
    g_autofree char *existing = lk_path_existing(absolute, &status);
    g_autofree char *real = realpath(existing, nullptr);
    return g_strconcat(real ? without_root_slash(real) : existing, absolute + strlen(existing),
                       nullptr);
}

const char *lk_path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return nullptr;
    return path + length;
}

int lk_by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *lk_path_stem(const char *path)
{
    const char *dot = strrchr(path, '.');
    bool extended = dot && dot > path && dot[-1] != '/' && !strchr(dot, '/');
    return extended ? g_strndup(path, (size_t)(dot - path)) : g_strdup(path);
}
