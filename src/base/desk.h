/* Working space that is all given back at once. A desk keeps its memory for the next job, so that a
 * thread soon stops allocating. */
#pragma once

#include <glib.h>

typedef struct lk_desk lk_desk;

lk_desk *lk_desk_new(void);
void lk_desk_free(lk_desk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_desk, lk_desk_free)

/* Uncleared, and aligned for any vector. It lasts until lk_desk_clear. */
void *lk_desk_take(lk_desk *desk, size_t size);
void lk_desk_clear(lk_desk *desk);
