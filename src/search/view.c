#include "search/view.h"

#include "base/path.h"
#include "search/filters.h"
#include "store/files.h"
#include "store/models.h"

static char *known_folder(lk_db *db, const char *folder)
{
    char *known = lk_files_known_as(db, folder);
    return known ? known : lk_path_resolve(folder);
}

lk_view *lk_view_new(lk_db *db, const lk_search_options *options, const lk_index *index)
{
    lk_view *view = g_new0(lk_view, 1);
    g_rec_mutex_init(&view->lock);
    view->db = db;
    view->threads = index->threads;
    view->models = index->models;
    view->methods = lk_methods_load(db);
    lk_filter_parse(options, &view->filter, nullptr);
    view->filter.folder = options->folder ? known_folder(db, options->folder) : nullptr;
    view->hidden = lk_items_hidden(db, &view->filter, &view->hidden_count);
    view->names = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)lk_names_free);
    return view;
}

void lk_view_free(lk_view *view)
{
    if (!view)
        return;
    g_hash_table_unref(view->names);
    g_free(view->hidden);
    lk_filter_clear(&view->filter);
    g_ptr_array_unref(view->methods);
    lk_db_close(view->db);
    g_rec_mutex_clear(&view->lock);
    g_free(view);
}

const lk_name *lk_view_names(lk_view *view, int64_t item)
{
    LK_HOLD(view);
    lk_name *names = g_hash_table_lookup(view->names, GSIZE_TO_POINTER(item));
    if (!names) {
        names = lk_names_of(view->db, item, &view->filter);
        g_hash_table_insert(view->names, GSIZE_TO_POINTER(item), names);
    }
    return names;
}

lk_model *lk_view_model(lk_view *view, const lk_stored_method *method, bool images, lk_error *error)
{
    LK_HOLD(view);
    return lk_method_model(view->db, method, view->models, images ? view->threads : 0, error);
}

bool lk_view_ok(lk_view *view, lk_error *error)
{
    LK_HOLD(view);
    return lk_db_ok(view->db, error);
}
