#include "store/roster.h"

#include "base/arena.h"
#include "base/path.h"

typedef struct {
    const char *name;
    int64_t item;
} entry;

lk_roster *lk_roster_load(lk_db *db, const lk_stored_method *method, const lk_filter *filter)
{
    lk_roster *roster = lk_arena_new(sizeof *roster);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_autoptr(lk_cursor) row =
        method ? lk_method_items(db, method) : lk_select(db, "SELECT DISTINCT item FROM shown");
    while (lk_next(row)) {
        int64_t item = lk_int_at(row, 0);
        lk_name *names = lk_names_of(db, item, filter);
        for (const lk_name *name = names; name->name; name++)
            g_array_append_vals(entries, &(entry){lk_arena_copy(roster, name->name), item}, 1);
        lk_names_free(names);
    }
    g_array_sort(entries, lk_by_name);

    roster->count = entries->len;
    roster->names = lk_arena_keep(roster, g_new(const char *, roster->count));
    roster->items = lk_arena_keep(roster, g_new(int64_t, roster->count));
    for (size_t n = 0; n < roster->count; n++) {
        roster->names[n] = g_array_index(entries, entry, n).name;
        roster->items[n] = g_array_index(entries, entry, n).item;
    }
    roster->finder = lk_finder_new(roster->names, roster->count);
    return roster;
}

void lk_roster_free(lk_roster *roster)
{
    lk_finder_free(roster->finder);
    lk_arena_free(roster);
}
