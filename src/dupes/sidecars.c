/* Programs invent extensions, so any file counts that is named after the picture and is not itself
 * an image. */
#include "dupes/sidecars.h"

#include "base/path.h"
#include "media/reader.h"

/* Subfolders in which gThumb and Nikon's programs keep sidecars. */
static const char *const annexes[] = {".comments", "NKSC_PARAM"};

/* Files with notes on any picture in their folder. */
static const char *const ledgers[] = {".picasa.ini", "picasa.ini", "descript.ion", nullptr};

static void free_owners(void *owners)
{
    if (owners)
        g_hash_table_unref(owners);
}

lk_sidecars *lk_sidecars_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_owners);
}

/* Google Takeout writes "a.jpg(1).json", or "a.jpg.supplemental-metadata(1).json", for "a(1).jpg".
 */
static void add_stems(GHashTable *owners, const char *name)
{
    const char *number = strrchr(name, '('), *end = number ? strstr(number, ").") : nullptr;
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        int length = (int)(dot - name);
        g_hash_table_add(owners, g_strndup(name, length));
        if (end && dot < number)
            g_hash_table_add(
                owners, g_strdup_printf("%.*s%.*s", length, name, (int)(end + 1 - number), number));
    }
}

/* "a.jpg.json" may belong to "a.jpg" or to "a", and macOS's "._a.jpg" belongs to "a.jpg". A
 * live photo's "a.mov" belongs to an image only, not to itself, so that owner is written "/a". */
static void add_owners(GHashTable *owners, const char *name)
{
    g_autofree char *stem = lk_path_stem(name);
    if (g_str_has_prefix(name, "._"))
        g_hash_table_add(owners, g_strdup(name + 2));
    else if (!lk_format_named(name))
        add_stems(owners, name);
    else if (!lk_named_like_image(name))
        g_hash_table_add(owners, g_strconcat("/", stem, nullptr));
}

/* False if any file there may have a sidecar. */
static bool add_folder(GHashTable *owners, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *name = g_ascii_strdown(entry, -1);
        if (g_strv_contains(ledgers, name))
            return false;
        add_owners(owners, name);
    }
    return listing != nullptr;
}

/* The names and stems, in lower case, that have a sidecar in a folder. NULL if any may. */
static GHashTable *list_owners(const char *folder)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t n = 0; n < G_N_ELEMENTS(annexes); n++) {
        g_autofree char *annex = g_build_filename(folder, annexes[n], nullptr);
        add_folder(owners, annex);
    }
    if (!add_folder(owners, folder))
        g_clear_pointer(&owners, g_hash_table_unref);
    return owners;
}

bool lk_has_sidecar(lk_sidecars *sidecars, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_hash_table_contains(sidecars, folder))
        g_hash_table_insert(sidecars, g_strdup(folder), list_owners(folder));
    GHashTable *owners = g_hash_table_lookup(sidecars, folder);
    g_autofree char *name = g_ascii_strdown(strrchr(path, '/') + 1, -1), *stem = lk_path_stem(name);
    g_autofree char *live = g_strconcat("/", stem, nullptr);
    return !owners || g_hash_table_contains(owners, name) || g_hash_table_contains(owners, stem) ||
           (lk_named_like_image(name) && g_hash_table_contains(owners, live));
}
