/* lk_list and lk_get_stacks: what a grid needs to know of each picture. */
#include "base/arena.h"
#include "base/path.h"
#include "search/listing.h"
#include "store/items.h"

/* A camera gives both files of a shot one name, but for the extension, and one moment. */
static int64_t find_twin(lk_db *db, int64_t item)
{
    g_autoptr(lk_cursor) file =
        lk_select(db, "SELECT folder, path FROM file WHERE item = ? AND state <= 1", lk_int(item));
    int64_t twin = 0;
    while (!twin && lk_next(file)) {
        g_autofree char *stem = lk_path_stem(lk_text_at(file, 1));
        twin = lk_run(db,
                      "SELECT b.id FROM file CROSS JOIN item a CROSS JOIN item b"
                      " WHERE folder = ?1 AND path > ?2 || '.' AND path < ?2 || '/' AND state <= 1"
                      " AND substr(path, length(?2) + 2) NOT GLOB '*[./]*'"
                      " AND a.id = ?3 AND b.id = file.item AND a.kind = b.kind"
                      " AND (a.format = 'raw') != (b.format = 'raw')"
                      " AND ifnull(a.taken = b.taken, 1) ORDER BY b.format != 'jpeg', path",
                      lk_int(lk_int_at(file, 0)), lk_text(stem), lk_int(item));
    }
    return twin;
}

static lk_cursor *raw_items(lk_db *db)
{
    return lk_select(db, "SELECT id FROM item WHERE format = 'raw'");
}

/* Returns the first name, which is the view's. */
static const char *count_files(lk_view *view, int64_t item, lk_stack *stack)
{
    const lk_name *names = lk_view_names(view, item);
    bool offline = names->name != nullptr;
    for (const lk_name *name = names; name->name; name++, stack->files++)
        offline &= name->offline;
    if (item == stack->item)
        stack->offline = offline;
    return names->name ? names->name : "";
}

static lk_stacks *finish(lk_view *view, lk_stacks *stacks, lk_error *error)
{
    if (!lk_view_ok(view, error))
        g_clear_pointer(&stacks, lk_stacks_free);
    return stacks;
}

/* From a row that starts with the item's width, height, kind and duration. */
static lk_stack measured(int64_t item, lk_cursor *row)
{
    return (lk_stack){.item = item,
                      .width = (int)lk_int_at(row, 0),
                      .height = (int)lk_int_at(row, 1),
                      .kind = lk_kind_of((int)lk_int_at(row, 2))->choice.name,
                      .duration = lk_real_at(row, 3)};
}

static lk_stack stack_of(lk_view *view, int64_t item, bool may_pair)
{
    g_autoptr(lk_cursor) row = lk_select(view->db,
                                         "SELECT width, height, kind, ifnull(duration, 0), date "
                                         "FROM item LEFT JOIN card ON item = id WHERE id = ?",
                                         lk_int(item));
    lk_stack stack = {.item = item, .name = "", .kind = ""};
    if (!lk_next(row))
        return stack;
    stack = measured(item, row);
    stack.date = lk_int_at(row, 4);
    stack.name = count_files(view, item, &stack);
    stack.twin = may_pair ? find_twin(view->db, item) : 0;
    if (stack.twin)
        count_files(view, stack.twin, &stack);
    return stack;
}

lk_stacks *lk_get_stacks(lk_index *index, const int64_t *items, size_t count, lk_error *error)
{
    g_autoptr(lk_view) view = lk_plan_view(index, &(lk_search_options){}, error);
    if (!view)
        return nullptr;
    bool has_raw = lk_cursor_finish(raw_items(view->db));
    lk_stacks *found = lk_arena_new(sizeof *found);
    lk_stack *stacks = lk_arena_keep(found, g_new(lk_stack, count));
    for (size_t n = 0; n < count; n++) {
        stacks[n] = stack_of(view, items[n], has_raw);
        stacks[n].name = lk_arena_copy(found, stacks[n].name);
    }
    *found = (lk_stacks){stacks, count, count};
    return finish(view, found, error);
}

/* A stack for each item id, with `item` 0 where the view has none. One pass over the table costs a
 * tenth as much as looking each item up, and only those with several files need their names. */
static lk_stack *tabulate(lk_view *view, size_t bound)
{
    lk_stack *table = g_new0(lk_stack, bound);
    g_autoptr(lk_cursor) row =
        lk_select(view->db, "SELECT width, height, kind, ifnull(duration, 0), id, names FROM item");
    while (lk_next(row)) {
        int64_t item = lk_int_at(row, 4);
        if ((size_t)item >= bound || !lk_view_shows(view, item))
            continue;
        table[item] = measured(item, row);
        if (lk_int_at(row, 5) > 1)
            count_files(view, item, &table[item]);
        else
            table[item].files = 1;
    }
    return table;
}

static void mark_offline(lk_db *db, lk_stack *table, size_t bound)
{
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT item FROM file INDEXED BY file_absent JOIN item ON item.id = item"
                      " WHERE state IN (1, 2) AND state = 1 AND names = 1");
    while (lk_next(row))
        if ((size_t)lk_int_at(row, 0) < bound)
            table[lk_int_at(row, 0)].offline = true;
}

/* The one that a browser can show stands for both. */
static void fold_twins(lk_db *db, lk_stack *table, size_t bound)
{
    g_autoptr(lk_cursor) row = raw_items(db);
    while (lk_next(row)) {
        size_t raw = (size_t)lk_int_at(row, 0);
        size_t twin = raw < bound && table[raw].item ? (size_t)find_twin(db, (int64_t)raw) : 0;
        if (twin >= bound || !table[twin].item)
            continue;
        table[twin].twin = (int64_t)raw;
        table[twin].files += table[raw].files;
        table[raw].item = 0;
    }
}

lk_stacks *lk_list(lk_index *index, const lk_search_options *options, size_t skip, lk_error *error)
{
    lk_search_options given = options ? *options : (lk_search_options){};
    g_autoptr(lk_view) view = lk_plan_view(index, &given, error);
    if (!view)
        return nullptr;
    size_t bound = lk_items_bound(view->db);
    g_autofree lk_stack *table = tabulate(view, bound);
    mark_offline(view->db, table, bound);
    fold_twins(view->db, table, bound);

    size_t limit = MIN(given.limit ? given.limit : LK_DEFAULT_LIMIT, bound);
    lk_stacks *page = lk_arena_new(sizeof *page);
    lk_stack *stacks = lk_arena_keep(page, g_new(lk_stack, limit));
    g_autoptr(lk_cursor) row = lk_newest_first(view->db);
    while (lk_next(row)) {
        size_t item = (size_t)lk_int_at(row, 0);
        if (item < bound && table[item].item && page->total++ >= skip && page->count < limit) {
            table[item].date = lk_int_at(row, 1);
            stacks[page->count++] = table[item];
        }
    }
    page->stacks = stacks;
    return finish(view, page, error);
}

void lk_stacks_free(lk_stacks *stacks)
{
    lk_arena_free(stacks);
}
