#include "search/example.h"

#include "base/path.h"
#include "store/files.h"
#include "store/items.h"

#include <unistd.h>

void lk_bench_clear(lk_bench *bench)
{
    g_clear_pointer(&bench->reader, lk_reader_free);
    g_clear_pointer(&bench->canvas, lk_canvas_free);
}

/* The name under which the catalogue would have the file. */
static char *name_of(lk_view *view, const char *path)
{
    LK_HOLD(view);
    char *known = lk_files_known_as(view->db, path);
    return known ? known : lk_path_absolute(path);
}

static bool identify(lk_view *view, lk_reader *reader, const char *path, lk_example_file *example,
                     lk_error *error)
{
    lk_content content;
    bool loaded = lk_reader_load(reader, path, &content, error);
    LK_HOLD(view);
    if (!loaded)
        return access(path, F_OK) != 0 && (example->item = lk_file_item(view->db, example->name));
    example->item = lk_item_find(view->db, content.hash.bytes);
    example->device = (int64_t)content.stat.st_dev;
    example->inode = (int64_t)content.stat.st_ino;
    return true;
}

static void add_copy(lk_example_file *example, lk_descriptor descriptor)
{
    descriptor.data = g_memdup2(descriptor.data, descriptor.size);
    g_array_append_val(example->descriptors, descriptor);
}

static bool add_stored(lk_view *view, const lk_stored_method *method, lk_example_file *example)
{
    LK_HOLD(view);
    lk_stored_descriptor stored;
    g_autoptr(lk_cursor) row = lk_descriptors_of(view->db, method, example->item);
    if (!lk_descriptor_next(view->db, method, row, &stored))
        return false;
    add_copy(example, stored.descriptor);
    return true;
}

static bool add_made(lk_bench *bench, const lk_stored_method *stored, bool *decoded,
                     lk_example_file *example, lk_error *error)
{
    const lk_method *method = lk_method_find(stored->name, NULL);
    if (!method || !example->inode)
        return lk_fail(error, LK_ERROR_NOT_FOUND, "the index has no %s descriptor of it",
                       stored->name);
    if (!*decoded) {
        lk_picture picture;
        if (!(*decoded = lk_reader_decode(bench->reader, &picture, error)))
            return false;
        lk_canvas_set(bench->canvas, picture.image);
    }
    add_copy(example, lk_describe(bench->canvas, method));
    return true;
}

static void clear_descriptor(void *descriptor)
{
    g_free((void *)((lk_descriptor *)descriptor)->data);
}

bool lk_example_read(const lk_plan *plan, lk_bench *bench, const char *path,
                     lk_example_file *example, lk_error *error)
{
    if (!bench->reader)
        *bench = (lk_bench){lk_reader_new(), lk_canvas_new()};
    *example = (lk_example_file){.name = name_of(plan->view, path),
                                 .descriptors = g_array_new(FALSE, FALSE, sizeof(lk_descriptor))};
    g_array_set_clear_func(example->descriptors, clear_descriptor);

    bool ok = identify(plan->view, bench->reader, path, example, error), decoded = false;
    for (size_t i = 0; ok && i < plan->count; i++) {
        const lk_stored_method *method = plan->terms[i].corpus->method;
        ok = add_stored(plan->view, method, example) ||
             add_made(bench, method, &decoded, example, error);
    }
    return ok || lk_fail_within(error, "cannot search by %s", path);
}

void lk_example_clear(lk_example_file *example)
{
    g_clear_pointer(&example->name, g_free);
    g_clear_pointer(&example->descriptors, g_array_unref);
}

bool lk_example_is(const lk_example_file *example, int64_t item, const lk_name *name)
{
    return strcmp(name->name, example->name) == 0 ||
           (item == example->item && name->inode == example->inode && name->inode &&
            name->device == example->device);
}

int64_t lk_example_sole_item(const lk_example_file *example, lk_view *view)
{
    /* A file that has changed since it was indexed is there under its old content. */
    LK_HOLD(view);
    int64_t item = lk_file_item(view->db, example->name);
    item = item ? item : example->item;
    for (const lk_name *name = lk_view_names(view, item); name->name; name++)
        if (!lk_example_is(example, item, name))
            return 0;
    return item;
}
