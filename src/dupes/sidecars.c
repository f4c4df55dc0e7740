/* Programs invent extensions, so any file counts that is named after the picture and is not itself
 * an image. */
#include "dupes/sidecars.h"

#include "base/path.h"
#include "media/reader.h"

static void free_owners(void *owners)
{
    if (owners)
        g_hash_table_unref(owners);
}

lk_sidecars *lk_sidecars_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_owners);
}

/* "a.jpg.json" may belong to "a.jpg" or to "a", and macOS's "._a.jpg" belongs to "a.jpg". */
static void add_owners(GHashTable *owners, const char *entry)
{
    g_autofree char *name = g_ascii_strdown(entry, -1);
    if (g_str_has_prefix(name, "._"))
        g_hash_table_add(owners, g_strdup(name + 2));
    else if (!lk_named_like_image(name))
        for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
            g_hash_table_add(owners, g_strndup(name, dot - name));
}

/* The names and stems, in lower case, that have a sidecar in a folder. NULL if it is unreadable. */
static GHashTable *list_owners(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GHashTable *owners =
        listing ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    for (const char *entry; listing && (entry = g_dir_read_name(listing));)
        add_owners(owners, entry);
    return owners;
}

bool lk_has_sidecar(lk_sidecars *sidecars, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_hash_table_contains(sidecars, folder))
        g_hash_table_insert(sidecars, g_strdup(folder), list_owners(folder));
    GHashTable *owners = g_hash_table_lookup(sidecars, folder);
    g_autofree char *name = g_ascii_strdown(strrchr(path, '/') + 1, -1), *stem = lk_path_stem(name);
    return !owners || g_hash_table_contains(owners, name) || g_hash_table_contains(owners, stem);
}
