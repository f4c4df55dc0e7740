/* A result that owns many small blocks, all freed with it. */
#pragma once

#include <glib.h>

/* A zeroed struct of `size` bytes that can own other blocks. */
void *lk_arena_new(size_t size);

/* Hands a g_malloc block, or NULL, to `arena`, and returns it. */
void *lk_arena_keep(void *arena, void *block);

static inline char *lk_arena_copy(void *arena, const char *text)
{
    return lk_arena_keep(arena, g_strdup(text));
}

/* Accepts NULL. */
void lk_arena_free(void *arena);
