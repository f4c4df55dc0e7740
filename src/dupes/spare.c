#include "dupes/spare.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    CHUNK = 256 << 10
};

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

bool lk_is_redundant(const char *path, const char *keeper)
{
    int files[2] = {-1, -1};
    struct stat own, kept;
    bool redundant = open_regular(path, &files[0], &own) &&
                     open_regular(keeper, &files[1], &kept) && own.st_nlink == 1 &&
                     !(own.st_dev == kept.st_dev && own.st_ino == kept.st_ino) &&
                     !has_user_attributes(files[0]) && have_same_bytes(files[0], files[1]);
    for (int n = 0; n < 2; n++)
        if (files[n] >= 0)
            close(files[n]);
    return redundant;
}
