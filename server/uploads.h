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

/* Returns the id: a u, a hash of the bytes, and the extension of `name`, which may be NULL. So the
 * id can stand for the name, for the formats that only a name tells. */
char *lk_uploads_add(lk_uploads *uploads, const void *bytes, size_t size, const char *name);

/* A new reference, or NULL. */
GBytes *lk_uploads_find(lk_uploads *uploads, const char *id);

void lk_uploads_clear(lk_uploads *uploads);
