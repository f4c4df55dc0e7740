#include "store/shelf.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_ROOM = 64 /* records */
};

struct lk_shelf {
    GMutex lock;
    GHashTable *places;
};

static void free_place(void *data)
{
    lk_shelved *place = data;
    lk_records_clear(&place->records);
    g_mutex_clear(&place->lock);
    g_free(place);
}

lk_shelf *lk_shelf_new(void)
{
    lk_shelf *shelf = g_new0(lk_shelf, 1);
    shelf->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_place);
    return shelf;
}

void lk_shelf_free(lk_shelf *shelf)
{
    g_hash_table_unref(shelf->places);
    g_mutex_clear(&shelf->lock);
    g_free(shelf);
}

lk_shelved *lk_shelf_place(lk_shelf *shelf, const char *path)
{
    g_mutex_lock(&shelf->lock);
    lk_shelved *place = g_hash_table_lookup(shelf->places, path);
    if (!place) {
        place = g_new0(lk_shelved, 1);
        g_hash_table_insert(shelf->places, g_strdup(path), place);
    }
    g_mutex_unlock(&shelf->lock);
    return place;
}

/* The pages that are not yet written cost nothing. */
static void move(lk_records *records, size_t used, size_t room)
{
    void *block = g_aligned_alloc(1, room, (gsize)sysconf(_SC_PAGESIZE));
    madvise(block, room, MADV_HUGEPAGE);
    if (used)
        memcpy(block, g_bytes_get_data(records->block, NULL), used);
    g_bytes_unref(records->block);
    records->block = g_bytes_new_with_free_func(block, room, g_aligned_free, block);
    records->mapped = false;
}

void *lk_records_add(lk_records *records, size_t size)
{
    size_t used = records->count++ * size;
    if (!records->block || records->mapped || used == g_bytes_get_size(records->block))
        move(records, used, 2 * used + LEAST_ROOM * size);
    return memset((char *)g_bytes_get_data(records->block, NULL) + used, 0, size);
}

void lk_records_clear(lk_records *records)
{
    g_bytes_unref(records->block);
    *records = (lk_records){0};
}
