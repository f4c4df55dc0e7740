#include "store/shelf.h"

struct lk_shelf {
    GMutex lock;
    GHashTable *places;
};

void lk_shelved_clear(lk_shelved *place)
{
    lk_cached_unref(place->cached);
    g_mutex_clear(&place->lock);
}

static void free_place(void *place)
{
    lk_shelved_clear(place);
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
