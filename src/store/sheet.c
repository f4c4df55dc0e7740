/* The file is the contents and then their checksum. A lock is held only while bytes move. It spares
 * a reader the rebuild that a half-written file would cause; safety rests on the checksum. */
#include "store/sheet.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

enum {
    PAGE = 4096
};

GBytes *lk_sheet_load(const char *path, uint64_t origin)
{
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return nullptr;
    flock(file, LOCK_SH);
    g_autofree char *contents = nullptr;
    gsize size = 0;
    g_file_get_contents(path, &contents, &size, nullptr);
    close(file);

    uint64_t checksum;
    if (size < sizeof checksum)
        return nullptr;
    size -= sizeof checksum;
    memcpy(&checksum, contents + size, sizeof checksum);
    if (checksum != XXH3_64bits_withSeed(contents, size, origin))
        return nullptr;
    return g_bytes_new_take(g_steal_pointer(&contents), size);
}

static bool write_if_changed(int file, const void *bytes, size_t size, size_t at)
{
    char old[PAGE];
    return (pread(file, old, size, (off_t)at) == (ssize_t)size && memcmp(old, bytes, size) == 0) ||
           pwrite(file, bytes, size, (off_t)at) == (ssize_t)size;
}

void lk_sheet_save(const char *path, uint64_t origin, const void *contents, size_t size)
{
    if (!path)
        return;
    g_autofree char *directory = g_path_get_dirname(path);
    mkdir(directory, 0700);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    uint64_t checksum = XXH3_64bits_withSeed(contents, size, origin);
    flock(file, LOCK_EX);
    bool ok = ftruncate(file, (off_t)(size + sizeof checksum)) == 0;
    for (size_t at = 0; ok && at < size; at += PAGE)
        ok = write_if_changed(file, (const char *)contents + at, MIN(PAGE, size - at), at);
    if (!ok || !write_if_changed(file, &checksum, sizeof checksum, size))
        unlink(path);
    close(file);
}
