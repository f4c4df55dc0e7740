/* Pictures that were sent to search by. They are kept in memory only, and those used longest ago
 * give way. */
#pragma once

#include <glib.h>

enum {
    LK_KEPT_UPLOADS = 4096,
    LK_KEPT_UPLOAD_BYTES = 256 << 20,
};

/* Zeroed, it is ready. */
typedef struct {
    GMutex lock;
    GQueue kept; /* the one used last first */
    size_t bytes;
} lk_uploads;

/* Returns the id, which starts with a u and depends on the bytes alone. */
char *lk_uploads_add(lk_uploads *uploads, const void *bytes, size_t size);

/* A new reference, or NULL. */
GBytes *lk_uploads_find(lk_uploads *uploads, const char *id);

void lk_uploads_clear(lk_uploads *uploads);
