/* One state of the index, seen through one filter, shared by the threads of a search. */
#pragma once

#include "store/descriptors.h"
#include "store/index.h"
#include "store/names.h"

typedef struct {
    GRecMutex lock; /* guards the connection, and all that is built on first use */
    lk_db *db;
    unsigned threads; /* for such building, while the search's other threads wait */
    lk_rack *models;
    GPtrArray *methods; /* lk_stored_method */
    lk_filter filter;
    bool *hidden; /* as from lk_items_hidden */
    size_t hidden_count;
    GHashTable *names; /* by item */
} lk_view;

/* Takes over `db`, which must see one state. Copies what it needs of `options`, and
 * leaves checking them to the plan. */
lk_view *lk_view_new(lk_db *db, const lk_search_options *options, const lk_index *index);
void lk_view_free(lk_view *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_view, lk_view_free)

/* Holds the view's lock to the end of the block. */
#define LK_HOLD(view) \
    [[maybe_unused]] g_autoptr(GRecMutexLocker) held = g_rec_mutex_locker_new(&(view)->lock)

static inline bool lk_view_shows(const lk_view *view, int64_t item)
{
    return !view->hidden || ((size_t)item < view->hidden_count && !view->hidden[item]);
}

/* As lk_names_of, but the view's own, and looked up once. */
const lk_name *lk_view_names(lk_view *view, int64_t item);

/* The model of one of the view's learned methods, fit for text or also for images. */
lk_model *lk_view_model(lk_view *view, const lk_stored_method *method, bool images,
                        lk_error *error);

/* Whether all that was read from the catalogue so far could be. */
bool lk_view_ok(lk_view *view, lk_error *error);
