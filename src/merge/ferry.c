#include "merge/ferry.h"

lk_crossing lk_crossing_new(lk_db *from, lk_db *to)
{
    GDestroyNotify free_ids = (GDestroyNotify)g_hash_table_unref;
    return (lk_crossing){from, to,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_ids)};
}

void lk_crossing_clear(lk_crossing *crossing)
{
    g_hash_table_unref(crossing->ids);
}

static GHashTable *ids_of(const lk_crossing *crossing, const char *table)
{
    GHashTable *ids = g_hash_table_lookup(crossing->ids, table);
    if (!ids) {
        ids = g_hash_table_new(nullptr, nullptr);
        g_hash_table_insert(crossing->ids, g_strdup(table), ids);
    }
    return ids;
}

static int64_t translate(GHashTable *ids, int64_t old)
{
    return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(ids, GSIZE_TO_POINTER(old)));
}

void lk_crossing_note(const lk_crossing *crossing, const char *table, int64_t old, int64_t id)
{
    g_hash_table_insert(ids_of(crossing, table), GSIZE_TO_POINTER(old), GSIZE_TO_POINTER(id));
}

int64_t lk_crossing_id(const lk_crossing *crossing, const char *table, int64_t old)
{
    return translate(ids_of(crossing, table), old);
}

struct lk_ferry {
    const lk_crossing *crossing;
    GPtrArray *names;      /* of the columns */
    GPtrArray *references; /* for each, the ids of the table that it refers to, or NULL */
    lk_value *values;      /* from [1], as parameters are */
    GString *insert;
    lk_cursor *row;
};

static void read_columns(lk_ferry *ferry, const char *target)
{
    g_autoptr(lk_cursor) column =
        lk_select(ferry->crossing->to,
                  "SELECT name, \"table\" FROM pragma_table_info(?1)"
                  " LEFT JOIN pragma_foreign_key_list(?1) ON \"from\" = name ORDER BY cid",
                  lk_text(target));
    while (lk_next(column)) {
        const char *parent = lk_text_at(column, 1);
        g_ptr_array_add(ferry->names, g_strdup(lk_text_at(column, 0)));
        g_ptr_array_add(ferry->references, *parent ? ids_of(ferry->crossing, parent) : nullptr);
    }
}

lk_ferry *lk_ferry_new(const lk_crossing *crossing, const char *table, const char *target,
                       const char *column, lk_range range)
{
    lk_ferry *ferry = g_new(lk_ferry, 1);
    *ferry = (lk_ferry){.crossing = crossing,
                        .names = g_ptr_array_new_with_free_func(g_free),
                        .references = g_ptr_array_new(),
                        .insert = g_string_new(nullptr)};
    read_columns(ferry, target);
    ferry->values = g_new0(lk_value, 1 + ferry->names->len);

    g_autoptr(GString) select = g_string_new("SELECT");
    g_string_printf(ferry->insert, "INSERT OR IGNORE INTO %s VALUES", target);
    for (guint n = 0; n < ferry->names->len; n++) {
        g_string_append_printf(select, "%s [%s]", n ? "," : "", (char *)ferry->names->pdata[n]);
        g_string_append(ferry->insert, n ? ", ?" : " (?");
    }
    g_string_append_c(ferry->insert, ')');
    g_string_append_printf(select, " FROM %s", table);
    if (column)
        g_string_append_printf(select, " WHERE %s BETWEEN ? AND ? ORDER BY %s", column, column);
    ferry->row = lk_select(crossing->from, select->str, lk_int(range.first), lk_int(range.last));
    return ferry;
}

void lk_ferry_free(lk_ferry *ferry)
{
    lk_cursor_close(ferry->row);
    g_ptr_array_unref(ferry->names);
    g_ptr_array_unref(ferry->references);
    g_string_free(ferry->insert, TRUE);
    g_free(ferry->values);
    g_free(ferry);
}

/* False if the row refers to one that was left behind. */
static bool load(lk_ferry *ferry)
{
    for (guint n = 0; n < ferry->names->len; n++) {
        lk_value value = lk_value_at(ferry->row, (int)n);
        GHashTable *ids = value.type == SQLITE_NULL ? nullptr : ferry->references->pdata[n];
        ferry->values[1 + n] = ids ? lk_int(translate(ids, value.integer)) : value;
        if (ids && !ferry->values[1 + n].integer)
            return false;
    }
    return true;
}

bool lk_ferry_next(lk_ferry *ferry)
{
    while (lk_db_ok(ferry->crossing->to, nullptr) && lk_next(ferry->row))
        if (load(ferry))
            return true;
    return false;
}

lk_value *lk_ferry_value(lk_ferry *ferry, const char *column)
{
    guint n;
    bool found = g_ptr_array_find_with_equal_func(ferry->names, column, g_str_equal, &n);
    return &ferry->values[found ? 1 + n : 0];
}

bool lk_ferry_land(lk_ferry *ferry)
{
    lk_cursor_finish(lk_db_cursor(ferry->crossing->to, ferry->insert->str, ferry->values));
    return lk_db_changes(ferry->crossing->to) > 0;
}
