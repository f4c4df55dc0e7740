#include "uploads.h"

enum {
    LONGEST_EXTENSION = 8
};

typedef struct {
    char *id;
    GBytes *bytes;
} upload;

static void free_upload(void *data)
{
    upload *u = data;
    g_bytes_unref(u->bytes);
    g_free(u->id);
    g_free(u);
}

static upload *bring_to_front(lk_uploads *uploads, const char *id)
{
    for (GList *link = uploads->kept.head; link; link = link->next)
        if (g_str_equal(((upload *)link->data)->id, id)) {
            g_queue_unlink(&uploads->kept, link);
            g_queue_push_head_link(&uploads->kept, link);
            return link->data;
        }
    return nullptr;
}

static const char *extension_of(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : nullptr;
    size_t length = dot ? strspn(dot + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS) : 0;
    return length && length <= LONGEST_EXTENSION && !dot[1 + length] ? dot : "";
}

char *lk_uploads_add(lk_uploads *uploads, const void *bytes, size_t size, const char *name)
{
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    char *id = g_strdup_printf("u%.32s%s", hash, extension_of(name));
    g_mutex_lock(&uploads->lock);
    if (!bring_to_front(uploads, id)) {
        upload added = {g_strdup(id), g_bytes_new(bytes, size)};
        g_queue_push_head(&uploads->kept, g_memdup2(&added, sizeof added));
        uploads->bytes += size;
    }
    while (uploads->kept.length > LK_KEPT_UPLOADS || uploads->bytes > LK_KEPT_UPLOAD_BYTES) {
        upload *oldest = g_queue_pop_tail(&uploads->kept);
        uploads->bytes -= g_bytes_get_size(oldest->bytes);
        free_upload(oldest);
    }
    g_mutex_unlock(&uploads->lock);
    return id;
}

GBytes *lk_uploads_find(lk_uploads *uploads, const char *id)
{
    g_mutex_lock(&uploads->lock);
    const upload *found = bring_to_front(uploads, id);
    GBytes *bytes = found ? g_bytes_ref(found->bytes) : nullptr;
    g_mutex_unlock(&uploads->lock);
    return bytes;
}

void lk_uploads_clear(lk_uploads *uploads)
{
    g_queue_clear_full(&uploads->kept, free_upload);
}
