#include "model/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

enum {
    MOST_TEXT = 64 << 20,
    PIECE = 256 << 10,
};

bool lk_folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    return access(path, F_OK) == 0;
}

lk_fd lk_open_part(const char *folder, const char *name, uint64_t *size, lk_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        lk_set_errno(error, "cannot open %s", name);
    } else if (!S_ISREG(status.st_mode)) {
        lk_set_error(error, LK_ERROR_INPUT, "%s is not a regular file", name);
    } else {
        *size = (uint64_t)status.st_size;
        return fd;
    }
    if (fd >= 0)
        close(fd);
    return -1;
}

bool lk_read_at(int fd, uint64_t offset, void *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)out + done, size - done, (off_t)(offset + done));
        if (got == 0)
            errno = ENODATA;
        if (got <= 0 && errno != EINTR)
            return false;
        done += MAX(got, 0);
    }
    return true;
}

bool lk_read_through(int fd, uint64_t size, void (*take)(const void *, size_t, void *context),
                     void *context)
{
    g_autofree char *piece = g_malloc(PIECE);
    for (uint64_t offset = 0; offset < size; offset += PIECE) {
        if (!lk_read_at(fd, offset, piece, MIN(size - offset, PIECE)))
            return false;
        take(piece, MIN(size - offset, PIECE), context);
    }
    return true;
}

char *lk_read_part(const char *folder, const char *name, lk_error *error)
{
    uint64_t size;
    g_auto(lk_fd) fd = lk_open_part(folder, name, &size, error);
    if (fd < 0)
        return nullptr;
    g_autofree char *text = size <= MOST_TEXT ? g_malloc0(size + 1) : nullptr;
    bool whole = text
                     ? lk_read_at(fd, 0, text, size) || lk_fail_errno(error, "cannot read %s", name)
                     : lk_fail(error, LK_ERROR_LIMIT, "%s is over %d MB", name, MOST_TEXT >> 20);
    if (!whole)
        return nullptr;
    if (g_str_has_prefix(text, "\xEF\xBB\xBF"))
        memmove(text, text + 3, size - 2);
    return g_steal_pointer(&text);
}

json_t *lk_read_json(const char *folder, const char *name, lk_error *error)
{
    g_autofree char *text = lk_read_part(folder, name, error);
    if (!text)
        return nullptr;
    json_error_t flaw;
    g_autoptr(json_t) json = json_loads(text, 0, &flaw);
    if (!json)
        lk_set_error(error, LK_ERROR_INPUT, "%s, line %d: %s", name, flaw.line, flaw.text);
    else if (!json_is_object(json))
        lk_set_error(error, LK_ERROR_INPUT, "%s holds no JSON object", name);
    return json_is_object(json) ? g_steal_pointer(&json) : nullptr;
}
