#include "ingest/walk.h"

#include "base/path.h"
#include "ingest/mentions.h"
#include "media/format.h"
#include "store/share.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>

#define NANO 1000000000LL

struct lk_walker {
    const GPtrArray *folders;
    lk_ledger *ledger;
    GStringChunk *paths;
    GHashTable *roots; /* the folders' paths */
    GHashTable *seen;  /* directories and linked files, by device and inode */

    /* The walk under way. */
    const lk_folder *folder;
    lk_listing *listing;
    GString *name; /* absolute, of what is being looked at */
    size_t folder_length;
    int64_t started;
    lk_error *error;
};

/* What file servers, desktops and archivers leave among people's files. */
static const char *const litter[] = {
    "@eaDir",     "#recycle", "#snapshot",    "@Recycle",
    "lost+found", "__MACOSX", "$RECYCLE.BIN", "System Volume Information",
};

static bool is_hidden(const char *base)
{
    for (size_t i = 0; i < G_N_ELEMENTS(litter); i++)
        if (*base == *litter[i] && g_ascii_strcasecmp(base, litter[i]) == 0)
            return true;
    return *base == '.';
}

static bool matches(const char *glob, const char *path, const char *base)
{
    g_autofree char *bare =
        g_str_has_suffix(glob, "/") ? g_strndup(glob, strlen(glob) - 1) : nullptr;
    glob = bare ? bare : glob;
    if (!strchr(glob, '/'))
        return fnmatch(glob, base, FNM_CASEFOLD) == 0;
    glob += g_str_has_prefix(glob, "./");
    return fnmatch(glob + (*glob == '/'), path + 1, FNM_CASEFOLD) == 0;
}

/* Judges the last part of `path` alone. */
static bool is_left_out(const lk_folder *folder, const char *path)
{
    const char *base = strrchr(path, '/') + 1;
    for (char **glob = folder->excludes; *glob; glob++)
        if (matches(*glob, path, base))
            return true;
    return is_hidden(base);
}

lk_folder *lk_folders_reaching(const GPtrArray *folders, const char *path)
{
    lk_folder *folder = lk_folders_holding(folders, path);
    g_autofree char *part = folder ? g_strdup(lk_path_below(path, folder->path)) : nullptr;
    for (; part && *part; *strrchr(part, '/') = '\0')
        if (is_left_out(folder, part))
            return nullptr;
    return folder;
}

bool lk_directory_is_bare(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(lk_path_shown(path), 0, nullptr);
    for (const char *base; listing && (base = g_dir_read_name(listing));)
        if (!is_hidden(base))
            return false;
    return true;
}

static bool first_sight(lk_walker *w, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    return g_hash_table_add(w->seen, g_bytes_new(identity, sizeof identity));
}

static const char *current_path(const lk_walker *w)
{
    return w->name->str + w->folder_length;
}

/* A sidecar photo.jpg.xmp goes where photo.jpg does; photo.2.xmp goes where photo.2.jpg does. Names
 * cannot tell the two cases apart, so a sidecar goes to both shards. */
static bool is_in_share(const lk_walker *w)
{
    const char *share = w->folder->share;
    if (!*share)
        return true;
    const char *path = *current_path(w) ? current_path(w) : strrchr(w->name->str, '/');
    g_autofree char *described = lk_named_like_sidecar(path) ? lk_path_stem(path) : nullptr;
    return lk_share_holds(share, path) || (described && lk_share_holds(share, described));
}

static void skip(lk_walker *w, const char *reason)
{
    lk_ledger_note(w->ledger, LK_NOTE_SKIPPED, w->name->str, "", reason);
}

static void close_off(lk_walker *w)
{
    skip(w, g_strerror(errno));
    g_ptr_array_add(w->listing->closed, g_string_chunk_insert(w->paths, current_path(w)));
}

/* A file changed within one tick of the file system's clock could change again and keep its times.
 * It gets no ctime, so the next run reads it. Whole seconds are the mark of a coarse clock. */
static int64_t settled_ctime(const lk_walker *w, struct timespec time)
{
    int64_t ctime = lk_nanoseconds(time), tick = time.tv_nsec ? NANO / 50 : 2 * NANO;
    return ctime > w->started - tick && ctime < g_get_real_time() * 1000 + tick ? 0 : ctime;
}

static void add_file(lk_walker *w, const struct stat *status, bool linked)
{
    lk_entry entry = {
        .path = g_string_chunk_insert(w->paths, current_path(w)),
        .stamp = {.size = status->st_size,
                  .mtime = lk_nanoseconds(status->st_mtim),
                  .ctime = settled_ctime(w, status->st_ctim),
                  .inode = (int64_t)status->st_ino,
                  .device = (int64_t)status->st_dev,
                  .linked = linked,
                  .mounted = (int64_t)status->st_dev != w->folder->device},
        .alias = (linked || status->st_nlink > 1) && !first_sight(w, status),
    };
    g_array_append_val(w->listing->entries, entry);
}

/* Whether a link leads back above its folder, or to something listed under its own name. */
static bool leads_home(const lk_walker *w)
{
    g_autofree char *target = lk_path_resolve(w->name->str);
    return lk_path_below(w->folder->path, target) || lk_folders_reaching(w->folders, target);
}

static bool visit(lk_walker *w, int parent, const char *base, bool linked);

static bool visit_children(lk_walker *w, DIR *directory, bool linked)
{
    size_t length = w->name->len;
    bool going = true;
    for (struct dirent *child; going && (errno = 0, child = readdir(directory));) {
        g_string_append(g_string_append_c(w->name, '/'), child->d_name);
        /* On a cluster's file system, asking for a file's status costs a round trip. */
        bool ours = child->d_type != DT_REG || is_in_share(w);
        if (ours && !is_left_out(w->folder, current_path(w)))
            going = visit(w, dirfd(directory), child->d_name, linked);
        g_string_truncate(w->name, length);
    }
    if (going && errno)
        close_off(w);
    return going;
}

static bool enter(lk_walker *w, bool linked)
{
    DIR *directory = opendir(lk_path_shown(w->name->str));
    if (!directory) {
        close_off(w);
        return true;
    }
    bool going = visit_children(w, directory, linked);
    closedir(directory);
    return going;
}

static bool is_another_folder(const lk_walker *w)
{
    return *current_path(w) && g_hash_table_contains(w->roots, w->name->str);
}

/* Turns `status` from a link's into its target's. False if the link is not to be followed. */
static bool follow(lk_walker *w, struct stat *status)
{
    if (stat(w->name->str, status) == 0)
        return !*current_path(w) || !leads_home(w);
    skip(w, errno == ENOENT ? "the link leads nowhere" : g_strerror(errno));
    return false;
}

static bool visit(lk_walker *w, int parent, const char *base, bool linked)
{
    struct stat status;
    if (fstatat(parent, base, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            close_off(w);
        return true;
    }
    bool link = S_ISLNK(status.st_mode);
    if (is_another_folder(w) || (link && !follow(w, &status)))
        return true;

    if (S_ISDIR(status.st_mode))
        return !first_sight(w, &status) || enter(w, linked || link);
    if (!is_in_share(w))
        return true;
    if (S_ISREG(status.st_mode))
        add_file(w, &status, linked || link);
    else if (lk_format_named(base))
        skip(w, "not a regular file");
    return lk_meter_step(&w->ledger->meter, w->error);
}

bool lk_walk(lk_walker *walker, const lk_folder *folder, const char *path, lk_listing *listing,
             lk_error *error)
{
    *listing = (lk_listing){g_array_new(FALSE, FALSE, sizeof(lk_entry)), g_ptr_array_new()};
    g_autofree char *name = g_strconcat(folder->path, path, nullptr);
    g_string_assign(walker->name, name);
    walker->folder = folder;
    walker->folder_length = strlen(folder->path);
    walker->listing = listing;
    walker->started = g_get_real_time() * 1000;
    walker->error = error;
    return visit(walker, AT_FDCWD, lk_path_shown(name), false);
}

void lk_listing_clear(lk_listing *listing)
{
    g_clear_pointer(&listing->entries, g_array_unref);
    g_clear_pointer(&listing->closed, g_ptr_array_unref);
}

lk_walker *lk_walker_new(const char *directory, const GPtrArray *folders, lk_ledger *ledger)
{
    lk_walker *walker = g_new(lk_walker, 1);
    *walker = (lk_walker){
        .folders = folders,
        .ledger = ledger,
        .paths = g_string_chunk_new(1 << 16),
        .seen = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                      nullptr),
        .roots = g_hash_table_new(g_str_hash, g_str_equal),
        .name = g_string_new(nullptr),
    };
    for (guint i = 0; i < folders->len; i++)
        g_hash_table_add(walker->roots, ((lk_folder *)folders->pdata[i])->path);
    struct stat status;
    if (stat(directory, &status) == 0)
        first_sight(walker, &status);
    return walker;
}

void lk_walker_free(lk_walker *walker)
{
    g_string_chunk_free(walker->paths);
    g_hash_table_unref(walker->seen);
    g_hash_table_unref(walker->roots);
    g_string_free(walker->name, TRUE);
    g_free(walker);
}
