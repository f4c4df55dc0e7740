#include "search/gallery.h"

#include "feature/landmarks.h"
#include "media/preview.h"
#include "store/items.h"

enum {
    KEPT = 2048, /* about 150 MB */
};

struct lk_gallery {
    lk_view *view; /* whose lock guards the two below */
    GHashTable *kept;
    GQueue arrivals;    /* their names, the oldest first */
    GAsyncQueue *desks; /* that no thread is using */
};

lk_gallery *lk_gallery_new(lk_view *view)
{
    lk_gallery *gallery = g_new0(lk_gallery, 1);
    gallery->view = view;
    gallery->kept =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)lk_landmarks_unref);
    gallery->desks = g_async_queue_new_full((GDestroyNotify)lk_desk_free);
    return gallery;
}

void lk_gallery_free(lk_gallery *gallery)
{
    if (!gallery)
        return;
    g_async_queue_unref(gallery->desks);
    g_queue_clear(&gallery->arrivals);
    g_hash_table_unref(gallery->kept);
    g_free(gallery);
}

static lk_landmarks *derive(lk_gallery *gallery, GBytes *preview, lk_box frame)
{
    if (!preview)
        return lk_landmarks_new(0);
    g_autoptr(lk_image) image =
        lk_preview_decode(g_bytes_get_data(preview, nullptr), g_bytes_get_size(preview),
                          LK_WORKING_SIDE, LK_WORKING_SIDE, nullptr);
    if (!image) {
        LK_HOLD(gallery->view);
        lk_db_damaged(gallery->view->db, "a preview cannot be decoded");
        return lk_landmarks_new(0);
    }
    lk_desk *desk = g_async_queue_try_pop(gallery->desks);
    desk = desk ? desk : lk_desk_new();
    lk_landmarks *landmarks = lk_landmarks_of(desk, image, frame);
    g_async_queue_push(gallery->desks, desk);
    return landmarks;
}

/* A preview's key in the table. */
static void *name_of(int64_t item, float seconds)
{
    uint32_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    return GSIZE_TO_POINTER((uint64_t)item << 32 | bits);
}

static lk_landmarks *recall(lk_gallery *gallery, void *name)
{
    LK_HOLD(gallery->view);
    lk_landmarks *landmarks = g_hash_table_lookup(gallery->kept, name);
    return landmarks ? lk_landmarks_ref(landmarks) : nullptr;
}

static void keep(lk_gallery *gallery, void *name, lk_landmarks *landmarks)
{
    LK_HOLD(gallery->view);
    if (g_hash_table_insert(gallery->kept, name, lk_landmarks_ref(landmarks)))
        g_queue_push_tail(&gallery->arrivals, name);
    if (gallery->arrivals.length > KEPT)
        g_hash_table_remove(gallery->kept, g_queue_pop_head(&gallery->arrivals));
}

static GBytes *fetch(lk_view *view, int64_t item, float seconds, lk_size *size)
{
    LK_HOLD(view);
    bool picture = lk_kind_of(lk_item_kind(view->db, item))->medium == LK_KIND_IMAGE;
    return picture ? lk_item_preview(view->db, item, seconds, size) : nullptr;
}

lk_landmarks *lk_gallery_item(lk_gallery *gallery, int64_t item, float seconds)
{
    lk_landmarks *landmarks = recall(gallery, name_of(item, seconds));
    if (landmarks)
        return landmarks;
    lk_size size = {};
    g_autoptr(GBytes) preview = fetch(gallery->view, item, seconds, &size);
    landmarks = derive(gallery, preview, (lk_box){0, 0, size.width, size.height});
    keep(gallery, name_of(item, seconds), landmarks);
    return landmarks;
}

lk_landmarks *lk_gallery_guest(lk_gallery *gallery, const lk_image *image, lk_box frame)
{
    g_autoptr(GBytes) preview = lk_preview_encode(image, nullptr);
    return derive(gallery, preview, frame);
}

lk_landmarks *lk_gallery_example(lk_gallery *gallery, const lk_example_file *example,
                                 lk_error *error)
{
    g_autoptr(lk_landmarks) landmarks =
        example->image ? lk_gallery_guest(gallery, example->image, example->frame)
                       : lk_gallery_item(gallery, example->item, example->seconds);
    if (landmarks->frame.width)
        return g_steal_pointer(&landmarks);
    if (lk_view_ok(gallery->view, error))
        lk_set_error(error, LK_ERROR_USAGE, "geometry compares pictures, and %s is none",
                     *example->name ? example->name : "a vector");
    return nullptr;
}
