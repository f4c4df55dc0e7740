#include "dupes/spare.h"

#include "base/path.h"
#include "store/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    CHUNK = 256 << 10
};

struct lk_assessor {
    lk_db *db;
    GHashTable *targets; /* of the symbolic links in the indexed folders; made on first need */
};

lk_assessor *lk_assessor_new(lk_db *db)
{
    return g_memdup2(&(lk_assessor){.db = db}, sizeof(lk_assessor));
}

void lk_assessor_free(lk_assessor *assessor)
{
    g_clear_pointer(&assessor->targets, g_hash_table_unref);
    g_free(assessor);
}

/* The catalogue lists a file once, and so knows nothing of the links to it. */
static void add_targets(GHashTable *targets, const char *folder)
{
    char *roots[] = {(char *)lk_path_shown(folder), nullptr};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, nullptr);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_SL)
            g_hash_table_add(targets, lk_path_resolve(entry->fts_path));
    if (tree)
        fts_close(tree);
}

static bool is_linked_to(lk_assessor *a, const char *path)
{
    if (!a->targets) {
        a->targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        g_autoptr(GPtrArray) folders = lk_folders_load(a->db);
        for (guint n = 0; n < folders->len; n++)
            add_targets(a->targets, ((const lk_folder *)folders->pdata[n])->path);
    }
    g_autofree char *real = lk_path_resolve(path);
    return g_hash_table_contains(a->targets, real);
}

static bool is_on_a_page(lk_db *db, const char *path)
{
    return lk_run(db, "SELECT 1 FROM mention WHERE target = ?", lk_text(path));
}

/* A union or a network mount shows a file again under another device and inode, but with the same
 * time of last change, which no copying preserves. Some keep only whole seconds of it. */
static bool may_be_one_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev ? a->st_ino == b->st_ino : ABS(a->st_ctime - b->st_ctime) <= 1;
}

static bool open_regular(const char *path, int *file, struct stat *status)
{
    *file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return *file >= 0 && fstat(*file, status) == 0 && S_ISREG(status->st_mode);
}

/* File managers keep tags, ratings and comments in these. */
static bool has_user_attributes(int file)
{
    g_autofree char *names = g_malloc(XATTR_LIST_MAX);
    ssize_t size = flistxattr(file, names, XATTR_LIST_MAX);
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(names + at) + 1)
        if (g_str_has_prefix(names + at, "user."))
            return true;
    return size < 0 && errno != ENOTSUP;
}

static bool have_same_bytes(int a, int b)
{
    g_autofree char *buffer = g_malloc(2 * CHUNK);
    for (;;) {
        ssize_t got = read(a, buffer, CHUNK);
        if (got < 0 || read(b, buffer + CHUNK, CHUNK) != got ||
            memcmp(buffer, buffer + CHUNK, got) != 0)
            return false;
        if (got == 0)
            return true;
    }
}

bool lk_is_redundant(lk_assessor *assessor, const char *path, const char *keeper)
{
    if (is_linked_to(assessor, path) || is_on_a_page(assessor->db, path))
        return false;
    int files[2] = {-1, -1};
    struct stat own, kept;
    bool redundant = open_regular(path, &files[0], &own) &&
                     open_regular(keeper, &files[1], &kept) && own.st_nlink == 1 &&
                     !may_be_one_file(&own, &kept) && !has_user_attributes(files[0]) &&
                     have_same_bytes(files[0], files[1]);
    for (int n = 0; n < 2; n++)
        if (files[n] >= 0)
            close(files[n]);
    return redundant;
}
