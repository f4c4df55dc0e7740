#include "ingest/targets.h"

#include "base/path.h"
#include "ingest/walk.h"

#include <unistd.h>

enum {
    SAMPLE = 32
};

bool lk_folder_is_away(const lk_folder *folder)
{
    struct stat status;
    if (stat(lk_path_shown(folder->path), &status) != 0)
        return true;
    return S_ISDIR(status.st_mode) && lk_directory_is_bare(folder->path);
}

/* Whether the folder is gone from a drive that is still there. */
static bool has_left(const lk_folder *folder)
{
    struct stat status;
    g_autofree char *existing = lk_path_existing(folder->path, &status);
    return strcmp(existing, folder->path) != 0 && (int64_t)status.st_dev == folder->device;
}

/* Whether most of a folder's files are now under `path`. While its drive is away they must be the
 * very same files, or a backup would be taken for the original. */
static bool is_now_at(lk_db *db, const lk_folder *folder, const char *path)
{
    bool copies_count = has_left(folder);
    int balance = 0;
    g_autoptr(lk_cursor) row = lk_files_sample(db, folder->id, SAMPLE);
    for (lk_file file; lk_file_next(row, &file);) {
        struct stat status;
        g_autofree char *name = g_strconcat(path, file.path, NULL);
        bool there = stat(name, &status) == 0 && status.st_size == file.stamp.size &&
                     (copies_count || ((int64_t)status.st_ino == file.stamp.inode &&
                                       status.st_mtime == file.stamp.mtime / 1000000000));
        balance += there ? 1 : -1;
    }
    return balance > 0;
}

/* Takes on a path that no folder reaches: as a folder that has moved there, or as a new one. */
static lk_target adopt(lk_db *db, GPtrArray *folders, const char *path)
{
    for (guint i = 0; i < folders->len; i++) {
        lk_folder *folder = folders->pdata[i];
        if (lk_folder_is_away(folder) && is_now_at(db, folder, path)) {
            g_free(folder->path);
            folder->path = g_strdup(path);
            return (lk_target){folder, g_strdup(""), .moved = true};
        }
    }
    lk_folder *folder = lk_folder_new(path);
    g_ptr_array_add(folders, folder);
    return (lk_target){.folder = folder, .path = g_strdup("")};
}

/* Adds the target, which it takes over, unless another holds it; drops those that it holds. */
static void add_target(GArray *targets, lk_target target)
{
    for (guint i = targets->len; i-- > 0;) {
        const lk_target *other = &g_array_index(targets, lk_target, i);
        if (other->folder != target.folder)
            continue;
        if (lk_path_below(target.path, other->path)) {
            g_free(target.path);
            return;
        }
        if (lk_path_below(other->path, target.path))
            g_array_remove_index(targets, i);
    }
    g_array_append_val(targets, target);
}

static void add_whole(GArray *targets, lk_folder *folder)
{
    add_target(targets, (lk_target){.folder = folder, .path = g_strdup("")});
}

/* A path that is not there may be given only if the index has known it. */
static bool check_known(lk_db *db, const lk_folder *folder, const char *path, lk_error *error)
{
    return (folder && lk_files_known(db, path)) || access(lk_path_shown(path), F_OK) == 0 ||
           lk_fail_errno(error, "cannot index %s", path);
}

static void set_excludes(lk_folder *folder, const char *const *excludes)
{
    if (!excludes)
        return;
    g_strfreev(folder->excludes);
    folder->excludes = g_strdupv((char **)excludes);
}

static void clear_target(void *target)
{
    g_free(((lk_target *)target)->path);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, so that a folder comes before what it holds. */
static GPtrArray *resolve_all(const char *const *paths)
{
    GPtrArray *resolved = g_ptr_array_new_with_free_func(g_free);
    for (; paths && *paths; paths++)
        g_ptr_array_add(resolved, lk_path_resolve(*paths));
    g_ptr_array_sort(resolved, by_path);
    return resolved;
}

/* The folders in or below the path. When it is new, also those that are away, which may have moved
 * into it. */
static void add_related(GArray *targets, const GPtrArray *folders, const char *path, bool is_new)
{
    for (guint i = 0; i < folders->len; i++) {
        lk_folder *folder = folders->pdata[i];
        if (lk_path_below(folder->path, path) || (is_new && lk_folder_is_away(folder)))
            add_whole(targets, folder);
    }
}

GArray *lk_targets_choose(lk_db *db, GPtrArray *folders, const char *const *paths,
                          const char *const *excludes, bool all, lk_error *error)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(lk_target));
    g_array_set_clear_func(targets, clear_target);
    g_autoptr(GPtrArray) resolved = resolve_all(paths);
    for (guint i = 0; i < resolved->len; i++) {
        const char *path = resolved->pdata[i];
        lk_folder *folder = lk_folders_reaching(folders, path);
        if (!check_known(db, folder, path, error))
            return NULL;
        lk_target target =
            folder ? (lk_target){folder, g_strdup(lk_path_below(path, folder->path)), false}
                   : adopt(db, folders, path);
        set_excludes(target.folder, excludes);
        lk_folder_save(db, target.folder);
        add_target(targets, target);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_related(targets, folders, path, !folder);
    }
    for (guint i = 0; (all || !resolved->len) && i < folders->len; i++) {
        set_excludes(folders->pdata[i], resolved->len ? NULL : excludes);
        add_whole(targets, folders->pdata[i]);
    }
    return g_steal_pointer(&targets);
}
