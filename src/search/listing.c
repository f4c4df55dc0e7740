#include "search/listing.h"

#include "base/arena.h"
#include "store/index.h"
#include "store/items.h"
#include "text/clock.h"

static lk_cursor *newest_first(lk_db *db)
{
    return lk_select(db, "SELECT item, date FROM card ORDER BY date DESC, item");
}

void lk_add_listing(lk_inquiry *inquiry)
{
    const lk_plan *plan = inquiry->plan;
    LK_HOLD(plan->view);
    size_t bound = lk_items_bound(plan->view->db), listed = 0, dates = 0;
    size_t wanted = MAX(plan->options.limit, plan->options.shortlist);
    float *scores = g_new0(float, bound);
    g_ptr_array_add(inquiry->blocks, scores);

    g_autoptr(lk_cursor) row = newest_first(plan->view->db);
    for (int64_t last = LK_NO_TIME; lk_next(row);) {
        int64_t item = lk_int_at(row, 0);
        if ((size_t)item >= bound || !lk_view_shows(plan->view, item) ||
            lk_bars(&inquiry->bar, item))
            continue;
        int64_t date = lk_int_at(row, 1);
        if (date != last && listed >= wanted)
            break;
        dates += date != last;
        scores[item] = 1 / (float)dates;
        last = date;
        listed++;
    }
    lk_inquiry_add_term(inquiry, (lk_term){.scores = {scores, bound}, .weight = 1}, "date", NULL);
}

static void add_entry(lk_listed *page, GArray *entries, lk_view *view, int64_t item, int64_t date)
{
    const lk_name *names = lk_view_names(view, item);
    lk_listed_item entry = {.item = item,
                            .name = lk_arena_copy(page, names->name ? names->name : ""),
                            .offline = names->offline,
                            .date = lk_arena_keep(page, lk_clock_format(date))};
    while (names[entry.files].name)
        entry.files++;
    g_autoptr(lk_cursor) row =
        lk_select(view->db, "SELECT width, height FROM item WHERE id = ?", lk_int(item));
    if (lk_next(row)) {
        entry.width = (int)lk_int_at(row, 0);
        entry.height = (int)lk_int_at(row, 1);
    }
    g_array_append_val(entries, entry);
}

lk_listed *lk_list(lk_index *index, const lk_search_options *options, size_t skip, lk_error *error)
{
    lk_search_options given = options ? *options : (lk_search_options){0};
    lk_db *db = lk_plan_check(&given, error) ? lk_index_snapshot(index, error) : NULL;
    if (!db)
        return NULL;
    g_autoptr(lk_view) view = lk_view_new(db, &given, index->threads);
    lk_listed *page = lk_arena_new(sizeof *page);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(lk_listed_item));
    size_t limit = given.limit ? given.limit : LK_DEFAULT_LIMIT;
    g_autoptr(lk_cursor) row = newest_first(db);
    while (lk_next(row)) {
        int64_t item = lk_int_at(row, 0);
        if (lk_view_shows(view, item) && page->total++ >= skip && entries->len < limit)
            add_entry(page, entries, view, item, lk_int_at(row, 1));
    }
    page->count = entries->len;
    page->items = lk_arena_keep(page, g_array_free(entries, FALSE));
    if (!lk_view_ok(view, error))
        g_clear_pointer(&page, lk_listed_free);
    return page;
}

void lk_listed_free(lk_listed *page)
{
    lk_arena_free(page);
}
