#include "model/hub_cache.h"

#include "base/outfile.h"
#include "base/path.h"
#include "model/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static char *folder_from(const char *variable)
{
    const char *value = g_getenv(variable);
    if (!value || !*value)
        return nullptr;
    return g_str_has_prefix(value, "~/") ? g_build_filename(g_get_home_dir(), value + 2, nullptr)
                                         : lk_path_absolute(value);
}

char *lk_hub_home(void)
{
    char *home = folder_from("HF_HOME");
    return home ? home : g_build_filename(g_get_user_cache_dir(), "huggingface", nullptr);
}

char *lk_hub_cache_root(const char *repository)
{
    g_autofree char *home = lk_hub_home(), *cache = folder_from("HF_HUB_CACHE");
    g_autoptr(GString) name = g_string_new(repository);
    g_string_replace(g_string_prepend(name, "models/"), "/", "--", 0);
    return cache ? g_build_filename(cache, name->str, nullptr)
                 : g_build_filename(home, "hub", name->str, nullptr);
}

bool lk_is_hex(const char *text, size_t digits)
{
    return text && strspn(text, "0123456789abcdef") == digits && !text[digits];
}

static bool make_way(const char *path, lk_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           lk_fail_errno(error, "cannot make %s", folder);
}

bool lk_hub_cache_note(const char *path, const char *text, lk_error *error)
{
    g_autoptr(GString) contents = g_string_new(text);
    return make_way(path, error) && lk_write_file(path, contents, error);
}

static lk_fd open_to_write(const char *path, lk_error *error)
{
    if (!make_way(path, error))
        return -1;
    int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        lk_set_errno(error, "cannot write %s", path);
    return fd;
}

/* The lock is the one that the Python library takes. */
static lk_fd lock_blob(const char *root, const char *checksum, lk_meter *meter, lk_error *error)
{
    g_autofree char *cache = g_path_get_dirname(root), *name = g_path_get_basename(root);
    g_autofree char *path = g_strdup_printf("%s/.locks/%s/%s.lock", cache, name, checksum);
    lk_fd fd = open_to_write(path, error);
    lk_meter_start(meter, "waiting for another download", 0);
    while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        g_usleep(G_USEC_PER_SEC / 10);
        if (!lk_meter_reach(meter, 0, error)) {
            close(fd);
            return -1;
        }
    }
    return fd;
}

static void add_to_checksum(const void *bytes, size_t size, void *checksum)
{
    g_checksum_update(checksum, bytes, (gssize)size);
}

static bool is_intact(int fd, lk_blob_source blob)
{
    bool by_git = lk_is_hex(blob.checksum, 40);
    g_autoptr(GChecksum) sum = g_checksum_new(by_git ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);
    g_autofree char *head = g_strdup_printf("blob %" G_GUINT64_FORMAT, blob.size);
    if (by_git)
        add_to_checksum(head, strlen(head) + 1, sum);
    return lk_read_through(fd, blob.size, add_to_checksum, sum) &&
           strcmp(g_checksum_get_string(sum), blob.checksum) == 0;
}

static bool fetch_blob(lk_client *client, lk_blob_source blob, const char *path, lk_error *error)
{
    g_autofree char *partial = g_strconcat(path, ".incomplete", nullptr);
    g_auto(lk_fd) fd = open_to_write(partial, error);
    if (fd < 0 || !lk_client_fetch(client, blob.url, fd, blob.size, error))
        return false;
    if (!is_intact(fd, blob)) {
        unlink(partial);
        return lk_fail(error, LK_ERROR_IO, "what arrived does not match its checksum");
    }
    return (fsync(fd) == 0 && rename(partial, path) == 0) ||
           lk_fail_errno(error, "cannot write %s", path);
}

bool lk_hub_cache_fetch(const char *root, lk_client *client, lk_meter *meter, lk_blob_source blob,
                        const char *link, lk_error *error)
{
    g_autofree char *path = g_build_filename(root, "blobs", blob.checksum, nullptr);
    g_autofree char *target = g_build_filename("../../blobs", blob.checksum, nullptr);
    g_auto(lk_fd) lock = lock_blob(root, blob.checksum, meter, error);
    if (lock < 0 || (access(path, F_OK) != 0 && !fetch_blob(client, blob, path, error)) ||
        !make_way(link, error))
        return false;
    if (access(link, F_OK) == 0)
        return true;
    unlink(link);
    /* Where there are no links, the snapshot holds the file itself. */
    return symlink(target, link) == 0 || rename(path, link) == 0 ||
           lk_fail_errno(error, "cannot make %s", link);
}
