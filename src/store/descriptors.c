#include "store/descriptors.h"

#include "media/kind.h"

enum {
    LARGEST_DESCRIPTOR = 1 << 24
};

typedef struct {
    char text[320];
} statement;

/* `sql` with each @ replaced by the name of the method's table. */
static statement on_table(int64_t method, const char *sql)
{
    statement result;
    size_t length = 0;
    for (; *sql; sql++)
        if (*sql == '@')
            length += (size_t)g_snprintf(result.text + length, sizeof result.text - length,
                                         "descriptor_%u", (unsigned)method);
        else
            result.text[length++] = *sql;
    result.text[length] = '\0';
    return result;
}

char *lk_method_table(int64_t method)
{
    return g_strdup(on_table(method, "@").text);
}

static void free_method(void *data)
{
    lk_stored_method *method = data;
    g_free(method->name);
    g_free(method->metric);
    g_free(method);
}

GPtrArray *lk_methods_load(lk_db *db)
{
    GPtrArray *methods = g_ptr_array_new_with_free_func(free_method);
    g_autoptr(lk_cursor) row = lk_select(db, "SELECT id, name, version, kind, traits, size, metric,"
                                             " epoch, complete FROM method ORDER BY id");
    while (lk_next(row)) {
        lk_stored_method method = {
            .id = lk_int_at(row, 0),
            .name = g_strdup(lk_text_at(row, 1)),
            .version = (int)lk_int_at(row, 2),
            .kind = (int)lk_int_at(row, 3),
            .traits = (unsigned)lk_int_at(row, 4),
            .size = (size_t)lk_int_at(row, 5),
            .metric = g_strdup(lk_text_at(row, 6)),
            .epoch = lk_int_at(row, 7),
            .complete = lk_int_at(row, 8),
        };
        if (method.size < sizeof(float) || method.size > LARGEST_DESCRIPTOR)
            lk_db_damaged(db, "a method has an impossible size");
        g_ptr_array_add(methods, g_memdup2(&method, sizeof method));
    }
    return methods;
}

lk_stored_method *lk_methods_named(const GPtrArray *methods, const char *name)
{
    for (guint i = 0; i < methods->len; i++) {
        lk_stored_method *method = methods->pdata[i];
        if (g_ascii_strcasecmp(method->name, name) == 0)
            return method;
    }
    return nullptr;
}

lk_stored_method *lk_methods_find(const GPtrArray *methods, const char *name, lk_error *error)
{
    lk_stored_method *method = name ? lk_methods_named(methods, name) : nullptr;
    if (method)
        return method;
    g_autoptr(GString) valid = g_string_new(methods->len ? "" : "none");
    for (guint i = 0; i < methods->len; i++)
        g_string_append_printf(valid, "%s%s", i ? ", " : "",
                               ((lk_stored_method *)methods->pdata[i])->name);
    lk_set_error(error, LK_ERROR_USAGE, "there is no method '%s' here; choose from %s",
                 name ? name : "", valid->str);
    return nullptr;
}

void lk_method_drop(lk_db *db, const char *name)
{
    int64_t id =
        lk_run(db, "DELETE FROM method WHERE name = ? COLLATE NOCASE RETURNING id", lk_text(name));
    if (!id)
        return;
    /* To zero the table's pages, SQLite would first copy them all into memory. */
    g_autofree char *restore =
        g_strdup_printf("PRAGMA secure_delete = %d", lk_run(db, "PRAGMA secure_delete") != 0);
    lk_db_script(db, on_table(id, "PRAGMA secure_delete = FAST; DROP TABLE @").text);
    lk_db_script(db, restore);
}

int64_t lk_method_create(lk_db *db, const lk_stored_method *method)
{
    lk_method_drop(db, method->name);
    lk_run(db, "INSERT INTO method VALUES (NULL, ?, ?, ?, ?, ?, ?, random(), 0)",
           lk_text(method->name), lk_int(method->version), lk_int(method->kind),
           lk_int(method->traits), lk_int((int64_t)method->size), lk_text(method->metric));
    int64_t id = lk_db_last_id(db);
    lk_db_script(db, on_table(id, "CREATE TABLE @(id INTEGER PRIMARY KEY,"
                                  " item INTEGER NOT NULL REFERENCES item ON DELETE CASCADE,"
                                  " seconds REAL," /* where a part of a timed item starts */
                                  " data BLOB NOT NULL);"
                                  "CREATE INDEX @_item ON @(item)")
                         .text);
    return id;
}

void lk_method_set_traits(lk_db *db, const lk_stored_method *method)
{
    lk_run(db, "UPDATE method SET traits = ? WHERE id = ?", lk_int(method->traits),
           lk_int(method->id));
}

lk_cursor *lk_method_items(lk_db *db, const lk_stored_method *method)
{
    return lk_select(db, on_table(method->id, "SELECT DISTINCT item FROM @").text);
}

void lk_method_append_lacking(GString *sql, const lk_stored_method *method)
{
    g_string_append(sql, on_table(method->id, " AND id NOT IN (SELECT item FROM @)").text);
}

size_t lk_method_find_lacking(lk_db *db, const lk_stored_method *method, GHashTable *items)
{
    statement sql = on_table(
        method->id, "SELECT id FROM item WHERE ? >> kind & 1 AND id NOT IN (SELECT item FROM @)");
    g_autoptr(lk_cursor) row = lk_select(db, sql.text, lk_int(lk_kinds_in(method->kind)));
    size_t count = 0;
    for (; lk_next(row); count++)
        g_hash_table_add(items, GSIZE_TO_POINTER(lk_int_at(row, 0)));
    return count;
}

void lk_method_mark_complete(lk_db *db, const lk_stored_method *method)
{
    lk_run(db, "UPDATE method SET complete = 1 WHERE id = ?", lk_int(method->id));
}

bool lk_method_is_empty(lk_db *db, const lk_stored_method *method)
{
    return !lk_run(db, on_table(method->id, "SELECT 1 FROM @ LIMIT 1").text);
}

size_t lk_method_count(lk_db *db, const lk_stored_method *method)
{
    statement sql =
        on_table(method->id, "SELECT count(DISTINCT item) FROM @"
                             " WHERE item NOT IN (SELECT id FROM item WHERE names = 0)");
    return (size_t)lk_run(db, sql.text);
}

/* Ids follow the clock. A catalogue restored from a backup therefore never reuses one that a cache
 * made since then has seen. */
int64_t lk_method_next_id(lk_db *db, const lk_stored_method *method)
{
    int64_t last = lk_descriptor_last(db, method);
    int64_t now = g_get_real_time();
    return last < now || last > INT64_MAX / 2 ? now : last + 1;
}

void lk_descriptor_add(lk_db *db, const lk_stored_method *method, int64_t item, float seconds,
                       lk_descriptor descriptor)
{
    lk_run(db, on_table(method->id, "INSERT INTO @ VALUES (?, ?, ?, ?)").text,
           lk_int(lk_method_next_id(db, method)), lk_int(item), lk_real(seconds),
           lk_blob(descriptor.data, descriptor.size));
}

void lk_descriptors_add_bulk(lk_db *db, const lk_stored_method *method, int64_t first,
                             const void *vectors)
{
    lk_value values[1 + 3 * LK_BULK], *next = values + 1;
    int64_t id = lk_method_next_id(db, method);
    for (int n = 0; n < LK_BULK; n++) {
        *next++ = lk_int(id + n);
        *next++ = lk_int(first + n);
        *next++ = lk_blob((const char *)vectors + n * method->size, method->size);
    }
    lk_db_insert_bulk(db, on_table(method->id, "INSERT OR FAIL INTO @ VALUES").text,
                      "(?, ?, NULL, ?)", values);
}

int64_t lk_descriptor_last(lk_db *db, const lk_stored_method *method)
{
    return lk_run(db, on_table(method->id, "SELECT max(id) FROM @").text);
}

lk_cursor *lk_descriptors_from(lk_db *db, const lk_stored_method *method, int64_t id)
{
    statement sql =
        on_table(method->id, "SELECT id, item, data, seconds FROM @ WHERE id >= ? ORDER BY id");
    return lk_select(db, sql.text, lk_int(id));
}

lk_cursor *lk_descriptors_of(lk_db *db, const lk_stored_method *method, int64_t item)
{
    statement sql =
        on_table(method->id, "SELECT id, item, data, seconds FROM @ WHERE item = ? ORDER BY id");
    return lk_select(db, sql.text, lk_int(item));
}

bool lk_descriptor_next(lk_db *db, const lk_stored_method *method, lk_cursor *cursor,
                        lk_stored_descriptor *out)
{
    if (!lk_next(cursor))
        return false;
    out->key =
        (lk_key){lk_int_at(cursor, 0), (int32_t)lk_int_at(cursor, 1), (float)lk_real_at(cursor, 3)};
    out->descriptor.data = lk_blob_at(cursor, 2, &out->descriptor.size);
    size_t size = out->descriptor.size;
    if (method->traits & (LK_VECTOR | LK_REGION_SET) ? size == method->size : size <= method->size)
        return true;
    lk_db_damaged(db, "a descriptor has the wrong size");
    return false;
}

bool lk_item_has(lk_db *db, const lk_stored_method *method, int64_t item)
{
    return lk_run(db, on_table(method->id, "SELECT 1 FROM @ WHERE item = ?").text, lk_int(item));
}
