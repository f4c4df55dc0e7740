#include "base/outfile.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct lk_outfile {
    char *path;
    char *target, *draft; /* the draft is renamed to the target; NULL when writing directly */
    FILE *stream;
    int failure; /* the errno of the first write that failed */
};

static FILE *open_draft(lk_outfile *file, mode_t mode)
{
    file->target = lk_path_resolve(file->path);
    g_autofree char *folder = g_path_get_dirname(file->target);
    g_autofree char *draft = g_build_filename(folder, ".likeness-XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, (int)mode);
    if (descriptor < 0)
        return nullptr;
    file->draft = g_steal_pointer(&draft);
    return fdopen(descriptor, "w");
}

static bool is_written_directly(const char *path, const struct stat *old)
{
    return !S_ISREG(old->st_mode) || g_str_has_prefix(path, "/dev/std");
}

bool lk_outfile_would_replace(const char *path)
{
    struct stat old;
    return stat(path, &old) == 0 && old.st_size && !is_written_directly(path, &old);
}

lk_outfile *lk_outfile_open(const char *path, lk_error *error)
{
    g_autoptr(lk_outfile) file = g_new0(lk_outfile, 1);
    file->path = g_strdup(path);
    struct stat old;
    if (stat(path, &old) != 0)
        file->stream = open_draft(file, 0666);
    else if (is_written_directly(path, &old))
        file->stream = fopen(path, "ae");
    else if (access(path, W_OK) == 0)
        file->stream = open_draft(file, old.st_mode & 0777);
    if (file->stream)
        return g_steal_pointer(&file);
    lk_set_errno(error, "cannot write %s", path);
    return nullptr;
}

void lk_outfile_close(lk_outfile *file)
{
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->draft)
        unlink(file->draft);
    g_free(file->draft);
    g_free(file->target);
    g_free(file->path);
    g_free(file);
}

void lk_outfile_write(lk_outfile *file, const void *bytes, size_t size)
{
    if (!file->failure && fwrite(bytes, 1, size, file->stream) < size)
        file->failure = errno;
}

bool lk_outfile_commit(lk_outfile *file, lk_error *error)
{
    errno = file->failure;
    if (file->failure || fclose(g_steal_pointer(&file->stream)) != 0 ||
        (file->draft && rename(file->draft, file->target) != 0))
        return lk_fail_errno(error, "cannot write %s", file->path);
    g_clear_pointer(&file->draft, g_free);
    return true;
}

bool lk_write_file(const char *path, const GString *contents, lk_error *error)
{
    g_autoptr(lk_outfile) file = lk_outfile_open(path, error);
    if (file)
        lk_outfile_write(file, contents->str, contents->len);
    return file && lk_outfile_commit(file, error);
}
