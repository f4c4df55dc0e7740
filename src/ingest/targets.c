#include "ingest/targets.h"

#include "base/path.h"
#include "ingest/walk.h"
#include "store/share.h"

#include <unistd.h>

enum {
    SAMPLE = 32, /* files that are looked for in a place to which their folder may have moved */
    FEW_AWAY = 16,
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
        g_autofree char *name = g_strconcat(path, file.path, nullptr);
        bool there = stat(name, &status) == 0 && status.st_size == file.stamp.size &&
                     (copies_count || ((int64_t)status.st_ino == file.stamp.inode &&
                                       status.st_mtime == file.stamp.mtime / 1000000000));
        balance += there ? 1 : -1;
    }
    return balance > 0;
}

typedef struct {
    lk_db *db;
    GPtrArray *folders;
    GPtrArray *away; /* those of them that are, once a new directory has asked */
    GArray *targets; /* some may hold others */
} choice;

static void add_target(choice *c, lk_folder *folder, const char *path, bool moved)
{
    lk_target target = {folder, g_strdup(path), moved};
    g_array_append_val(c->targets, target);
}

static void find_away(choice *c)
{
    c->away = g_ptr_array_new();
    for (guint i = 0; i < c->folders->len; i++) {
        lk_folder *folder = c->folders->pdata[i];
        if (lk_folder_is_away(folder))
            g_ptr_array_add(c->away, folder);
    }
}

/* Takes out of the lists the folder that has moved to `path`, if one has. Among many that are away
 * only namesakes are tried; the others' files are still recognised one by one. */
static lk_folder *take_moved(choice *c, const char *path)
{
    if (!c->away)
        find_away(c);
    for (guint i = 0; *path && i < c->away->len; i++) {
        lk_folder *folder = c->away->pdata[i];
        if ((c->away->len <= FEW_AWAY || g_str_has_suffix(folder->path, strrchr(path, '/'))) &&
            is_now_at(c->db, folder, path)) {
            g_ptr_array_remove_index(c->away, i);
            return g_ptr_array_steal_index(c->folders, lk_folders_place(c->folders, folder->path));
        }
    }
    return nullptr;
}

/* Takes on a path that no folder reaches: as a folder that has moved there, or as a new one. */
static lk_folder *adopt(choice *c, const char *path)
{
    lk_folder *moved = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? nullptr : take_moved(c, path);
    if (moved) {
        g_free(moved->path);
        moved->path = g_strdup(path);
    }
    lk_folder *folder = moved ? moved : lk_folder_new(path);
    g_ptr_array_insert(c->folders, (int)lk_folders_place(c->folders, path), folder);
    add_target(c, folder, "", moved != nullptr);
    return folder;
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

/* Globs given with a part of a folder hold in that part alone, and the folder keeps its own. */
static void add_excludes(lk_folder *folder, const char *part, const char *const *excludes)
{
    g_autoptr(GString) literal = g_string_new(nullptr);
    for (; *part; part++)
        g_string_append_printf(literal, "%s%c", strchr("*?[\\", *part) ? "\\" : "", *part);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)folder->excludes);
    for (; excludes && *excludes; excludes++) {
        const char *glob = *excludes + g_str_has_prefix(*excludes, "./"),
                   *slash = strchr(glob, '/');
        for (int deep = 0; *glob && deep <= (!slash || !slash[1]); deep++) {
            g_autofree char *scoped =
                g_build_path("/", literal->str, deep ? "*" : "", glob, nullptr);
            if (!g_strv_contains((const char *const *)folder->excludes, scoped))
                g_strv_builder_add(all, scoped);
        }
    }
    g_strfreev(folder->excludes);
    folder->excludes = g_strv_builder_end(all);
}

static void clear_target(void *target)
{
    g_free(((lk_target *)target)->path);
}

/* Sorted, so that a folder comes before what it holds. */
static GPtrArray *resolve_all(const char *const *paths)
{
    GPtrArray *resolved = g_ptr_array_new_with_free_func(g_free);
    for (; paths && *paths; paths++)
        g_ptr_array_add(resolved, lk_path_resolve(*paths));
    g_ptr_array_sort(resolved, lk_by_name);
    return resolved;
}

static void add_folders_below(choice *c, const char *path)
{
    g_autofree char *first = g_strconcat(path, "/", nullptr);
    for (guint i = lk_folders_place(c->folders, first); i < c->folders->len; i++) {
        lk_folder *folder = c->folders->pdata[i];
        if (!lk_path_below(folder->path, path))
            break;
        add_target(c, folder, "", false);
    }
}

static bool add_path(choice *c, const char *path, const char *const *excludes, lk_error *error)
{
    lk_folder *folder = lk_folders_reaching(c->folders, path);
    if (!check_known(c->db, folder, path, error))
        return false;
    if (folder)
        add_target(c, folder, lk_path_below(path, folder->path), false);
    else
        folder = adopt(c, path);
    const char *part = lk_path_below(path, folder->path);
    if (*part)
        add_excludes(folder, part, excludes);
    else
        set_excludes(folder, excludes);
    lk_folder_save(c->db, folder);
    add_folders_below(c, path);
    return true;
}

/* Slashes sort first, so that what a target holds comes straight after it. */
static int by_descent(const void *a, const void *b)
{
    const lk_target *x = a, *y = b;
    if (x->folder != y->folder)
        return strcmp(x->folder->path, y->folder->path);
    const char *p = x->path, *q = y->path;
    for (; *p && *p == *q; p++, q++)
        continue;
    return (*p == '/' ? 1 : 2 * (guchar)*p) - (*q == '/' ? 1 : 2 * (guchar)*q);
}

static GArray *new_targets(void)
{
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(lk_target));
    g_array_set_clear_func(targets, clear_target);
    return targets;
}

/* Takes over those of `targets` that no other holds. */
static GArray *outermost(GArray *targets)
{
    GArray *kept = new_targets();
    g_array_sort(targets, by_descent);
    lk_target last = {};
    for (guint i = 0; i < targets->len; i++) {
        lk_target *target = &g_array_index(targets, lk_target, i);
        if (target->folder == last.folder && lk_path_below(target->path, last.path))
            continue;
        last = (lk_target){target->folder, g_steal_pointer(&target->path), target->moved};
        g_array_append_val(kept, last);
    }
    return kept;
}

GArray *lk_targets_choose(lk_db *db, GPtrArray *folders, const char *const *paths,
                          const char *const *excludes, bool all, lk_error *error)
{
    g_autoptr(GArray) targets = new_targets();
    g_autoptr(GPtrArray) resolved = resolve_all(paths);
    choice c = {.db = db, .folders = folders, .targets = targets};
    bool known = true;
    for (guint i = 0; known && i < resolved->len; i++)
        known = add_path(&c, resolved->pdata[i], excludes, error);

    /* The files of a folder that is away may have moved into a new one. */
    g_autoptr(GPtrArray) away = c.away;
    for (guint i = 0; away && i < away->len; i++)
        add_target(&c, away->pdata[i], "", false);
    for (guint i = 0; (all || !resolved->len) && i < folders->len; i++) {
        set_excludes(folders->pdata[i], resolved->len ? nullptr : excludes);
        add_target(&c, folders->pdata[i], "", false);
    }
    return known ? outermost(targets) : nullptr;
}

bool lk_targets_share(lk_db *db, const GArray *targets, const char *share, lk_error *error)
{
    for (guint i = 0; i < targets->len; i++) {
        lk_folder *folder = g_array_index(targets, lk_target, i).folder;
        if (g_str_equal(folder->share, share))
            continue;
        if (*share && lk_run(db, "SELECT 1 FROM file WHERE folder = ?", lk_int(folder->id))) {
            g_autofree char *held = lk_share_name(folder->share, '1');
            return lk_fail(
                error, LK_ERROR_USAGE,
                "this index holds %s of %s; give each shard an index of its own, with --index",
                held, lk_path_shown(folder->path));
        }
        g_free(folder->share);
        folder->share = g_strdup(share);
        folder->finished = false;
    }
    return true;
}
