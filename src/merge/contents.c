/* An item is the same in two catalogues if its hash is, and a file if its path is. Nothing is ever
 * added twice, which is all that it takes to repeat or resume a merge. */
#include "merge/contents.h"

#include "feature/method.h"
#include "merge/files.h"
#include "store/cards.h"
#include "store/descriptors.h"

typedef enum {
    APART,   /* it has code of its own, here or in skeleton.c or files.c */
    DERIVED, /* the target makes its own */
    POOLED,  /* the target gains every row that it lacks */
    WHOLE,   /* an owner's rows go together, unless the target has some for that owner */
} fate;

/* Every table of the catalogue. Those with an owner cross in the same batch as it does. */
static const struct table {
    const char *glob;
    fate fate;
    const char *owner; /* a table, and the column that refers to it */
} tables[] = {
    // clang-format off
    {"folder",       APART,   nullptr},
    {"method",       APART,   nullptr},
    {"model",        APART,   nullptr},
    {"setting",      APART,   nullptr},
    {"dismissal",    POOLED,  nullptr},
    {"item",         APART,   nullptr},
    {"descriptor_*", APART,   nullptr},
    {"preview",      WHOLE,   "item"},
    {"frame",        WHOLE,   "item"},
    {"label",        WHOLE,   "item"},
    {"tag",          POOLED,  "item"},
    {"file",         APART,   nullptr},
    {"mention",      WHOLE,   "file"},
    {"companion",    WHOLE,   "file"},
    {"card",         DERIVED, nullptr},
    {"category",     DERIVED, nullptr},
    {"tally",        DERIVED, nullptr},
    {"words",        DERIVED, nullptr},
    {"words_*",      DERIVED, nullptr},
    {"due",          DERIVED, nullptr},
    {"due_target",   DERIVED, nullptr},
    {"sqlite_*",     DERIVED, nullptr},
    // clang-format on
};

enum {
    BATCH = 2048 /* items or files to a commit */
};

bool lk_contents_known(lk_db *db, lk_error *error)
{
    g_autoptr(lk_cursor) row = lk_select(db, "SELECT name FROM sqlite_schema WHERE type = 'table'");
    while (lk_next(row)) {
        bool known = false;
        for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
            known |= g_pattern_match_simple(tables[i].glob, lk_text_at(row, 0));
        if (!known)
            return lk_fail(error, LK_ERROR_VERSION,
                           "this version cannot merge its table '%s'; upgrade Likeness",
                           lk_text_at(row, 0));
    }
    return lk_db_ok(db, error);
}

/* Tells, as rows come in the order of their owners, whether the target had some for that owner. */
typedef struct {
    lk_db *db;
    char query[96];
    int64_t owner;
    bool had;
} holdings;

static holdings holdings_of(lk_db *db, const char *table, const char *owner)
{
    holdings h = {.db = db};
    g_snprintf(h.query, sizeof h.query, "SELECT 1 FROM %s WHERE %s = ?", table, owner);
    return h;
}

static bool had_some(holdings *h, int64_t owner)
{
    if (owner != h->owner)
        h->had = lk_run(h->db, h->query, lk_int(owner));
    h->owner = owner;
    return h->had;
}

static void carry_table(const lk_crossing *c, const struct table *table, lk_range range)
{
    g_autoptr(lk_ferry) ferry = lk_ferry_new(c, table->glob, table->glob, table->owner, range);
    holdings held =
        table->fate == WHOLE ? holdings_of(c->to, table->glob, table->owner) : (holdings){};
    while (lk_ferry_next(ferry))
        if (table->fate == POOLED || !had_some(&held, lk_ferry_value(ferry, table->owner)->integer))
            lk_ferry_land(ferry);
}

static void carry_belongings(const lk_crossing *c, const char *owner, lk_range range)
{
    for (const struct table *table = tables; table < tables + G_N_ELEMENTS(tables); table++)
        if (table->fate >= POOLED && g_strcmp0(table->owner, owner) == 0)
            carry_table(c, table, range);
}

/* Two imports may use one name, such as a row's number, for different things. */
static bool is_same_row(lk_db *db, const lk_stored_method *method, lk_ferry *ferry, lk_error *error)
{
    g_autofree char *table = lk_method_table(method->id);
    g_autofree char *query =
        g_strdup_printf("SELECT row_name FROM item JOIN %s AS held ON held.item = item.id"
                        " WHERE item.id = ? AND row_name IS NOT NULL AND data != ?",
                        table);
    g_autoptr(lk_cursor) other =
        lk_select(db, query, *lk_ferry_value(ferry, "item"), *lk_ferry_value(ferry, "data"));
    return !lk_next(other) ||
           lk_fail(error, LK_ERROR_INPUT,
                   "its row '%s' of %s has other values in an index before it; give the rows "
                   "different names, or import them under different methods",
                   lk_text_at(other, 0), method->name);
}

static bool carry_descriptors(const lk_crossing *c, const lk_stored_method *theirs, lk_range items,
                              lk_error *error)
{
    lk_stored_method ours = *theirs;
    ours.id = lk_crossing_id(c, "method", theirs->id);
    g_autofree char *table = lk_method_table(theirs->id), *target = lk_method_table(ours.id);
    holdings held = holdings_of(c->to, target, "item");
    int64_t id = lk_method_next_id(c->to, &ours);
    g_autoptr(lk_ferry) ferry = lk_ferry_new(c, table, target, "item", items);
    while (lk_ferry_next(ferry))
        if (!had_some(&held, lk_ferry_value(ferry, "item")->integer)) {
            *lk_ferry_value(ferry, "id") = lk_int(id++);
            lk_ferry_land(ferry);
        } else if (ours.kind == LK_KIND_ROW && !is_same_row(c->to, &ours, ferry, error)) {
            return false;
        }
    return true;
}

/* Returns how many were new. */
static size_t carry_items(const lk_crossing *c, lk_range range)
{
    size_t added = 0;
    g_autoptr(lk_ferry) ferry = lk_ferry_new(c, "item", "item", "id", range);
    while (lk_ferry_next(ferry)) {
        int64_t old = lk_ferry_value(ferry, "id")->integer;
        int64_t id =
            lk_run(c->to, "SELECT id FROM item WHERE hash = ?", *lk_ferry_value(ferry, "hash"));
        if (!id) {
            *lk_ferry_value(ferry, "id") = lk_id(0);
            *lk_ferry_value(ferry, "names") =
                lk_int(lk_ferry_value(ferry, "row_name")->type != SQLITE_NULL);
            id = lk_ferry_land(ferry) ? lk_db_last_id(c->to) : 0;
            added++;
        }
        lk_crossing_note(c, "item", old, id);
    }
    return added;
}

typedef bool batch_fn(const lk_crossing *c, lk_range range, lk_merge_report *report,
                      lk_error *error);

static bool merge_items(const lk_crossing *c, lk_range range, lk_merge_report *report,
                        lk_error *error)
{
    report->items += carry_items(c, range);
    g_autoptr(GPtrArray) methods = lk_methods_load(c->from);
    for (guint i = 0; i < methods->len; i++)
        if (!carry_descriptors(c, methods->pdata[i], range, error))
            return false;
    return true;
}

static bool merge_files(const lk_crossing *c, lk_range range, lk_merge_report *report,
                        [[maybe_unused]] lk_error *error)
{
    report->files += lk_files_carry(c, range);
    return true;
}

static bool commit(const lk_crossing *c, lk_error *error)
{
    lk_cards_refresh(c->to);
    return lk_db_ok(c->from, error) && lk_db_commit(c->to, error);
}

static bool in_batches(const lk_crossing *c, const char *table, batch_fn *merge, lk_meter *meter,
                       lk_merge_report *report, lk_error *error)
{
    g_autofree char *end = g_strdup_printf(
        "SELECT max(id) FROM (SELECT id FROM %s WHERE id > ? ORDER BY id LIMIT %d)", table, BATCH);
    for (int64_t done = 0, last; (last = lk_run(c->from, end, lk_int(done))); done = last) {
        lk_range range = {done + 1, last};
        lk_db_begin(c->to);
        if (!merge(c, range, report, error))
            return false;
        carry_belongings(c, table, range);
        meter->state.done += (uint64_t)(last - done - 1);
        if (!commit(c, error) || !lk_meter_step(meter, error))
            return false;
    }
    return true;
}

uint64_t lk_contents_steps(lk_db *db)
{
    return (uint64_t)(lk_run(db, "SELECT max(id) FROM item") +
                      lk_run(db, "SELECT max(id) FROM file"));
}

bool lk_contents_merge(const lk_crossing *c, lk_meter *meter, lk_merge_report *report,
                       lk_error *error)
{
    lk_db_begin(c->to);
    carry_belongings(c, nullptr, (lk_range){});
    if (!commit(c, error) || !in_batches(c, "item", merge_items, meter, report, error) ||
        !in_batches(c, "file", merge_files, meter, report, error))
        return false;
    lk_db_begin(c->to);
    lk_files_settle(c->to);
    return commit(c, error);
}
