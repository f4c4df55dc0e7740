/* lk_export. */
#include "base/path.h"
#include "feature/method.h"
#include "store/files.h"
#include "store/index.h"
#include "store/roster.h"
#include "vectors/writer.h"

/* Files go in the order of their names, and rows in that in which they were imported. */
typedef struct {
    int64_t position, item;
    const char *name;
} place;

static int by_position(const void *a, const void *b)
{
    const place *x = a, *y = b;
    return x->position != y->position ? (x->position > y->position) - (x->position < y->position)
                                      : strcmp(x->name, y->name);
}

static bool first_descriptor(lk_db *db, const lk_stored_method *method, int64_t item, int64_t *id,
                             float *values)
{
    lk_stored_descriptor stored;
    g_autoptr(lk_cursor) row = lk_descriptors_of(db, method, item);
    if (!lk_descriptor_next(db, method, row, &stored))
        return false;
    *id = stored.key.id;
    memcpy(values, stored.descriptor.data, stored.descriptor.size);
    return true;
}

static bool write_rows(lk_db *db, const lk_stored_method *method, const lk_roster *roster,
                       const char *file, lk_error *error)
{
    g_autoptr(lk_vector_writer) writer =
        lk_vector_writer_open(file, roster->count, method->size / sizeof(float), error);
    if (!writer)
        return false;
    g_autofree float *values = g_malloc(method->size);
    g_autofree place *places = g_new0(place, roster->count);
    for (size_t n = 0; n < roster->count; n++) {
        places[n] = (place){.item = roster->items[n], .name = roster->names[n]};
        if (method->kind == LK_KIND_ROW)
            first_descriptor(db, method, places[n].item, &places[n].position, values);
    }
    qsort(places, roster->count, sizeof *places, by_position);
    for (place *p = places; p < places + roster->count; p++)
        if (first_descriptor(db, method, p->item, &p->position, values))
            lk_vector_writer_add(writer, p->name, values);
    return lk_db_ok(db, error) && lk_vector_writer_commit(writer, error);
}

bool lk_export(lk_index *index, const char *name, const char *file, size_t *rows, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return false;
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    const lk_stored_method *method = lk_methods_find(methods, name, error);
    if (!lk_db_ok(db, error) || !method)
        return false;
    if (!(method->traits & LK_VECTOR))
        return lk_fail(error, LK_ERROR_USAGE,
                       "%s does not give vectors of one length, so it cannot be exported", name);
    g_autofree char *target = lk_path_resolve(file);
    if (lk_file_item(db, target))
        return lk_fail(error, LK_ERROR_USAGE,
                       "%s is an indexed file; choose another name to write to", file);
    g_autoptr(lk_roster) roster = lk_roster_load(db, method, &(lk_filter){});
    if (!roster->count)
        return lk_db_ok(db, error) &&
               lk_fail(error, LK_ERROR_NOT_FOUND, "nothing in the index has the method %s", name);
    if (rows)
        *rows = roster->count;
    return write_rows(db, method, roster, file, error);
}
