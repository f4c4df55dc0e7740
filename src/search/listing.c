#include "search/listing.h"

#include "store/items.h"
#include "text/clock.h"

lk_cursor *lk_newest_first(lk_db *db)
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

    g_autoptr(lk_cursor) row = lk_newest_first(plan->view->db);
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
    lk_inquiry_add_term(inquiry, (lk_term){.scores = {scores, bound}, .weight = 1}, "date",
                        nullptr);
}
