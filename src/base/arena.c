#include "base/arena.h"

#include <stddef.h>

typedef struct {
    GPtrArray *blocks;
    max_align_t contents[];
} header;

static header *header_of(void *arena)
{
    return (header *)((char *)arena - offsetof(header, contents));
}

void *lk_arena_new(size_t size)
{
    header *h = g_malloc0(sizeof *h + size);
    h->blocks = g_ptr_array_new_with_free_func(g_free);
    return h->contents;
}

void *lk_arena_keep(void *arena, void *block)
{
    g_ptr_array_add(header_of(arena)->blocks, block);
    return block;
}

void lk_arena_free(void *arena)
{
    if (!arena)
        return;
    g_ptr_array_unref(header_of(arena)->blocks);
    g_free(header_of(arena));
}
