#include "search/example.h"

#include "base/path.h"
#include "search/portrayal.h"
#include "store/files.h"
#include "store/index.h"
#include "store/items.h"
#include "store/originals.h"
#include "store/roster.h"
#include "store/rows.h"
#include "vectors/reader.h"

#include <math.h>
#include <unistd.h>

lk_bench lk_bench_borrow(const lk_index *index)
{
    return (lk_bench){lk_index_take_reader(index), lk_canvas_new(), index};
}

void lk_bench_clear(lk_bench *bench)
{
    if (bench->lender)
        lk_index_give_reader(bench->lender, g_steal_pointer(&bench->reader));
    g_clear_pointer(&bench->reader, lk_reader_free);
    g_clear_pointer(&bench->canvas, lk_canvas_free);
}

static void equip(lk_bench *bench)
{
    if (!bench->reader)
        *bench = (lk_bench){.reader = lk_reader_new(), .canvas = lk_canvas_new()};
}

/* The name under which the catalogue would have the file. */
static char *name_of(lk_view *view, const char *path)
{
    LK_HOLD(view);
    char *known = lk_files_known_as(view->db, path);
    return known ? known : lk_path_absolute(path);
}

static bool identify(lk_view *view, lk_reader *reader, const lk_clue *clue,
                     lk_example_file *example, lk_error *error)
{
    lk_content content;
    bool loaded = lk_reader_load_clue(reader, clue, &content, error);
    LK_HOLD(view);
    if (!loaded)
        return !clue->bytes && access(clue->text, F_OK) != 0 &&
               (example->item = lk_file_item(view->db, example->name));
    example->item = lk_item_find(view->db, content.hash.bytes);
    example->device = (int64_t)content.stat.st_dev;
    example->inode = (int64_t)content.stat.st_ino;
    return true;
}

static lk_example_file start(char *name, int64_t item)
{
    GPtrArray *descriptors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return (lk_example_file){
        .name = name, .item = item, .seconds = NAN, .descriptors = descriptors};
}

bool lk_example_stored(const lk_plan *plan, int64_t item, const char *name,
                       lk_example_file *example, lk_error *error)
{
    *example = start(g_strdup(name), item);
    return lk_portray(plan, &(lk_bench){}, nullptr, example, error) ||
           lk_fail_within(error, "cannot search by %s", name);
}

static bool open_file(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                      lk_example_file *example, lk_error *error)
{
    equip(bench);
    *example = start(clue->bytes ? g_strdup("") : name_of(plan->view, clue->text), 0);
    return identify(plan->view, bench->reader, clue, example, error);
}

bool lk_example_picture(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                        lk_example_file *example, lk_picture *picture, lk_error *error)
{
    if (!open_file(plan, bench, clue, example, error))
        return false;
    return example->inode ? lk_reader_decode_sketch(bench->reader, picture, error)
                          : lk_fail(error, LK_ERROR_NOT_FOUND, "the file is not there");
}

static bool read_file(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                      lk_example_file *example, lk_error *error)
{
    return (open_file(plan, bench, clue, example, error) &&
            lk_portray(plan, bench, clue->box, example, error)) ||
           lk_fail_within(error, "cannot search by %s", clue->text ? clue->text : "the picture");
}

/* Only a box needs the item's file, and can do without. */
static bool read_item(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                      lk_example_file *example, lk_error *error)
{
    LK_HOLD(plan->view);
    lk_db *db = plan->view->db;
    lk_name *names = lk_names_of(db, clue->item, &(lk_filter){});
    *example = start(g_strdup(names->name), clue->item);
    example->whole = true;
    lk_names_free(names);
    if (!example->name)
        return lk_fail_no_item(db, clue->item, error);
    lk_content content;
    if (clue->box && lk_original_load(db, clue->item, bench->reader, &content, nullptr))
        example->inode = (int64_t)content.stat.st_ino;
    return lk_portray(plan, bench, clue->box, example, error) ||
           lk_fail_within(error, "cannot search by %s", example->name);
}

static void *load_roster(lk_corpus *corpus, [[maybe_unused]] const void *unused)
{
    return lk_roster_load(corpus->view->db, corpus->method, &(lk_filter){});
}

/* Every name is listed only when none fits exactly. */
static bool read_row(const lk_plan *plan, const char *name, lk_example_file *example,
                     lk_error *error)
{
    static const lk_keepsake listed = {load_roster, (GDestroyNotify)lk_roster_free};
    LK_HOLD(plan->view);
    lk_corpus *corpus = plan->terms->corpus;
    int64_t item = lk_row_find(plan->view->db, name);
    if (lk_item_has(plan->view->db, corpus->method, item))
        return lk_example_stored(plan, item, name, example, error);
    const lk_roster *roster = lk_corpus_keep(corpus, &listed, nullptr);
    size_t n;
    return lk_finder_match(roster->finder, name, &n, error) &&
           lk_example_stored(plan, roster->items[n], roster->names[n], example, error);
}

static bool read_vector(const lk_plan *plan, const lk_clue *clue, lk_example_file *example,
                        lk_error *error)
{
    const lk_term *term = plan->terms;
    const lk_stored_method *method = term->corpus->method;
    if (plan->count > 1 || !(method->traits & LK_VECTOR))
        return lk_fail(error, LK_ERROR_USAGE, "%s cannot be searched by one vector", plan->method);
    if (clue->dimensions != method->size / sizeof(float))
        return lk_fail(error, LK_ERROR_INPUT, "the query has %zu values, but %s has %zu",
                       clue->dimensions, method->name, method->size / sizeof(float));
    if (!lk_check_values(clue->vector, clue->dimensions, error))
        return false;
    *example = start(g_strdup(""), 0);
    lk_portray_as(plan, (lk_descriptor){clue->vector, method->size}, example);
    const float *values =
        g_array_index((GArray *)*example->descriptors->pdata, lk_descriptor, 0).data;
    for (size_t i = 0; term->metric->needs & LK_NONNEGATIVE && i < clue->dimensions; i++)
        if (values[i] < 0)
            return lk_fail(error, LK_ERROR_INPUT, "value %zu is negative, which %s cannot measure",
                           i + 1, plan->metric);
    return true;
}

static bool is_indexed(lk_view *view, const char *path)
{
    LK_HOLD(view);
    g_autofree char *name = name_of(view, path);
    return lk_file_item(view->db, name) != 0;
}

bool lk_example_read(const lk_plan *plan, lk_bench *bench, const lk_clue *clue,
                     lk_example_file *example, lk_error *error)
{
    if (!clue->text && !clue->vector && !clue->item && !clue->bytes)
        return lk_fail(error, LK_ERROR_USAGE, "an example needs a picture or a vector");
    if (clue->box && (clue->vector || plan->terms->corpus->method->kind == LK_KIND_ROW))
        return lk_fail(error, LK_ERROR_USAGE, "a box needs a picture, and a method that reads one");
    if (clue->vector)
        return read_vector(plan, clue, example, error);
    equip(bench);
    if (clue->item)
        return read_item(plan, bench, clue, example, error);
    bool by_name = !clue->bytes && plan->terms->corpus->method->kind == LK_KIND_ROW &&
                   !is_indexed(plan->view, clue->text);
    return by_name ? read_row(plan, clue->text, example, error)
                   : read_file(plan, bench, clue, example, error);
}

void lk_example_clear(lk_example_file *example)
{
    g_clear_pointer(&example->name, g_free);
    g_clear_pointer(&example->descriptors, g_ptr_array_unref);
    g_clear_pointer(&example->image, lk_image_free);
}

bool lk_example_is(const lk_example_file *example, int64_t item, const lk_name *name)
{
    return strcmp(name->name, example->name) == 0 || (example->whole && item == example->item) ||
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
