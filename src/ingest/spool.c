#include "ingest/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    MOST_HELD = 1 << 20
};

/* Entries, each followed by its bytes: the first in the file, and the others in `held`. */
struct lk_spool {
    const char *directory;
    int file; /* or -1 */
    size_t filed, position;
    GByteArray *held, *current;
};

lk_spool *lk_spool_new(const char *directory)
{
    lk_spool spool = {directory, -1, .held = g_byte_array_new(),
                      .current = g_byte_array_sized_new(1)};
    return g_memdup2(&spool, sizeof spool);
}

void lk_spool_free(lk_spool *spool)
{
    if (!spool)
        return;
    if (spool->file >= 0)
        close(spool->file);
    g_byte_array_unref(spool->held);
    g_byte_array_unref(spool->current);
    g_free(spool);
}

static bool spill(lk_spool *spool)
{
    if (spool->file < 0) {
        g_autofree char *name = g_build_filename(spool->directory, "spool-XXXXXX", nullptr);
        if ((spool->file = mkostemp(name, O_CLOEXEC)) < 0)
            return false;
        unlink(name);
    }
    for (size_t done = 0; done < spool->held->len;) {
        ssize_t put = write(spool->file, spool->held->data + done, spool->held->len - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += MAX(put, 0);
    }
    spool->filed += spool->held->len;
    g_byte_array_set_size(spool->held, 0);
    return true;
}

bool lk_spool_add(lk_spool *spool, int slot, float seconds, GBytes *bytes, lk_error *error)
{
    lk_spooled entry = {slot, seconds, g_bytes_get_size(bytes)};
    g_byte_array_append(spool->held, (const void *)&entry, sizeof entry);
    g_byte_array_append(spool->held, g_bytes_get_data(bytes, nullptr), (guint)entry.size);
    return spool->held->len < MOST_HELD || spill(spool) ||
           lk_fail_errno(error, "cannot write in %s", spool->directory);
}

static bool take(lk_spool *spool, void *out, size_t size)
{
    size_t at = spool->position;
    spool->position += size;
    if (at < spool->filed)
        return pread(spool->file, out, size, (off_t)at) == (ssize_t)size;
    memcpy(out, spool->held->data + (at - spool->filed), size);
    return true;
}

const void *lk_spool_next(lk_spool *spool, lk_spooled *entry, lk_error *error)
{
    if (spool->position == spool->filed + spool->held->len)
        return nullptr;
    if (take(spool, entry, sizeof *entry) &&
        take(spool, g_byte_array_set_size(spool->current, (guint)entry->size)->data, entry->size))
        return spool->current->data;
    lk_set_errno(error, "cannot read in %s", spool->directory);
    return nullptr;
}
