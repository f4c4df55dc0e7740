#include "base/desk.h"

#include <stdint.h>

enum {
    ALIGNMENT = 64
};

struct lk_desk {
    uint8_t *block;
    size_t used, capacity;
    GPtrArray *outgrown; /* earlier blocks, still in use */
};

lk_desk *lk_desk_new(void)
{
    lk_desk *desk = g_new0(lk_desk, 1);
    desk->outgrown = g_ptr_array_new_with_free_func(g_aligned_free);
    return desk;
}

void lk_desk_free(lk_desk *desk)
{
    if (!desk)
        return;
    g_ptr_array_unref(desk->outgrown);
    g_aligned_free(desk->block);
    g_free(desk);
}

void *lk_desk_take(lk_desk *desk, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (desk->used + size >= desk->capacity) {
        g_ptr_array_add(desk->outgrown, desk->block);
        desk->capacity = 2 * (desk->capacity + size);
        desk->block = g_aligned_alloc(1, desk->capacity, ALIGNMENT);
        desk->used = 0;
    }
    desk->used += size;
    return desk->block + desk->used - size;
}

void lk_desk_clear(lk_desk *desk)
{
    g_ptr_array_set_size(desk->outgrown, 0);
    desk->used = 0;
}
