#include "store/db.h"

#include "store/seals.h"
#include "store/tag_copy.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUSY_TIMEOUT_MS = 30000,
    LONGEST_LOG = 8192,   /* pages */
    LOG_PATIENCE_MS = 50, /* for the searches that are still reading it */
};

struct lk_cursor {
    lk_db *db;
    sqlite3_stmt *statement;
};

struct lk_db {
    sqlite3 *connection;
    char *path, *directory;
    GHashTable *cursors; /* by SQL text */
    lk_error failure;
    lk_loan loan;
    bool tends_log;
    int64_t committed_changes; /* rows, since it was opened */
    void (*before_commit)(lk_db *db);
};

static char *remedy_for(const lk_db *db)
{
    g_autofree char *copy =
        g_build_filename(db->directory ? db->directory : "", LK_TAG_COPY, nullptr);
    g_autofree char *word = g_shell_quote(copy);
    if (g_str_has_suffix(db->path, "/" LK_TAG_COPY))
        return g_strdup("move it away, and 'likeness index' makes it again from the catalogue");
    if (!db->directory || access(copy, F_OK) != 0)
        return g_strdup("restore it from a backup, or move it away and index again");
    return g_strconcat("restore it from a backup, or move it away, index again, and get your tags "
                       "back with: likeness tag import ",
                       word, nullptr);
}

void lk_db_damaged(lk_db *db, const char *flaw)
{
    if (db->failure.status)
        return;
    g_autofree char *remedy = remedy_for(db);
    lk_set_error(&db->failure, LK_ERROR_DAMAGED, "%s is damaged (%s); %s", db->path, flaw, remedy);
}

void lk_db_fail(lk_db *db, const lk_error *cause)
{
    if (!db->failure.status)
        db->failure = *cause;
}

/* Keeps `code` as the connection's failure, if it is one and the first. */
static void note(lk_db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || db->failure.status)
        return;
    const char *cause = sqlite3_errmsg(db->connection);
    int system_code = sqlite3_system_errno(db->connection);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
        code == SQLITE_CONSTRAINT)
        lk_db_damaged(db, cause);
    else if (code == SQLITE_BUSY)
        lk_set_error(&db->failure, LK_ERROR_BUSY, "another program holds %s; try again", db->path);
    else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_code)
        lk_set_error(&db->failure, LK_ERROR_IO, "%s: %s (%s)", db->path, cause,
                     g_strerror(system_code));
    else
        lk_set_error(&db->failure, LK_ERROR_IO, "%s: %s", db->path, cause);
}

static void free_cursor(void *data)
{
    lk_cursor *cursor = data;
    sqlite3_finalize(cursor->statement);
    g_free(cursor);
}

/* This does nothing to a database that has been made already. */
static void leave_room_for_seals(lk_db *db)
{
    sqlite3_file_control(db->connection, nullptr, SQLITE_FCNTL_RESERVE_BYTES, &(int){LK_SEAL_SIZE});
    lk_db_script(db, "PRAGMA page_size = " G_STRINGIFY(LK_PAGE_SIZE));
}

lk_db *lk_db_open(const char *path, int flags)
{
    lk_db *db = g_new0(lk_db, 1);
    db->path = g_strdup(path);
    db->directory = flags & SQLITE_OPEN_MEMORY ? nullptr : g_path_get_dirname(path);
    db->cursors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_cursor);
    /* SQLite would make the file readable by all, and gives its log files the same mode. */
    if (flags & SQLITE_OPEN_CREATE)
        mknod(path, S_IFREG | 0600, 0);
    note(db, sqlite3_open_v2(path, &db->connection, flags | SQLITE_OPEN_NOMUTEX, lk_sealing_vfs()));
    if (db->failure.status)
        return db;
    sqlite3_busy_timeout(db->connection, BUSY_TIMEOUT_MS);
    /* With its log files left in place, a database can be read from a read-only folder. */
    sqlite3_file_control(db->connection, nullptr, SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    if (flags & SQLITE_OPEN_CREATE)
        leave_room_for_seals(db);
    return db;
}

lk_loan *lk_db_loan(lk_db *db)
{
    return &db->loan;
}

/* SQLite's own checkpoints never wait, so overlapping readers would let the log grow for ever. */
static void empty_log(sqlite3 *connection)
{
    sqlite3_busy_timeout(connection, LOG_PATIENCE_MS);
    sqlite3_wal_checkpoint_v2(connection, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    sqlite3_busy_timeout(connection, BUSY_TIMEOUT_MS);
}

static int after_commit([[maybe_unused]] void *context, sqlite3 *connection,
                        [[maybe_unused]] const char *name, int pages)
{
    if (pages >= LONGEST_LOG)
        empty_log(connection);
    sqlite3_db_release_memory(connection); /* or the cache would fill with previews */
    return SQLITE_OK;
}

void lk_db_tend_log(lk_db *db)
{
    db->tends_log = !db->failure.status;
    if (db->tends_log)
        sqlite3_wal_hook(db->connection, after_commit, nullptr);
}

void lk_db_close(lk_db *db)
{
    if (db && db->loan.home && !db->failure.status && !sqlite3_get_autocommit(db->connection))
        lk_run(db, "ROLLBACK");
    if (db && db->loan.home && !db->failure.status)
        lk_spares_give(db->loan.home, db);
    else
        lk_db_free(db);
}

void lk_db_free(lk_db *db)
{
    if (!db)
        return;
    if (db->tends_log && !db->failure.status)
        empty_log(db->connection);
    g_hash_table_unref(db->cursors);
    sqlite3_close(db->connection);
    g_free(db->path);
    g_free(db->directory);
    g_free(db);
}

const char *lk_db_directory(const lk_db *db)
{
    return db->directory;
}

bool lk_db_ok(const lk_db *db, lk_error *error)
{
    return !db->failure.status || lk_fail_as(error, &db->failure);
}

void lk_db_script(lk_db *db, const char *sql)
{
    if (!db->failure.status)
        note(db, sqlite3_exec(db->connection, sql, nullptr, nullptr, nullptr));
}

void lk_db_begin(lk_db *db)
{
    lk_run(db, "BEGIN IMMEDIATE");
}

/* A commit to the log need not write the first page, but seals.c relies on it. */
static void touch_first_page(lk_db *db)
{
    int64_t changes = sqlite3_total_changes64(db->connection);
    if (changes == db->committed_changes)
        return;
    db->committed_changes = changes;
    g_autofree char *rewrite =
        g_strdup_printf("PRAGMA user_version = %d", (int)lk_run(db, "PRAGMA user_version"));
    lk_db_script(db, rewrite);
}

bool lk_db_commit(lk_db *db, lk_error *error)
{
    if (db->before_commit)
        db->before_commit(db);
    if (db->tends_log)
        touch_first_page(db);
    lk_run(db, "COMMIT");
    return lk_db_ok(db, error);
}

void lk_db_before_commit(lk_db *db, void (*step)(lk_db *db))
{
    db->before_commit = step;
}

static int bind(sqlite3_stmt *statement, int n, lk_value value)
{
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, n, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, n, value.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, n, value.bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, n, value.bytes, value.size, SQLITE_STATIC);
    default:
        return value.bytes ? sqlite3_bind_pointer(statement, n, (void *)value.bytes,
                                                  LK_POINTER_TYPE, nullptr)
                           : sqlite3_bind_null(statement, n);
    }
}

/* Parameters count from 1, so values[0] is a placeholder. */
lk_cursor *lk_db_cursor(lk_db *db, const char *sql, const lk_value *values)
{
    lk_cursor *cursor = g_hash_table_lookup(db->cursors, sql);
    if (!cursor) {
        cursor = g_new0(lk_cursor, 1);
        cursor->db = db;
        g_hash_table_insert(db->cursors, g_strdup(sql), cursor);
        if (!db->failure.status)
            note(db, sqlite3_prepare_v2(db->connection, sql, -1, &cursor->statement, nullptr));
    }
    for (int n = 1; n <= sqlite3_bind_parameter_count(cursor->statement); n++)
        note(db, bind(cursor->statement, n, values[n]));
    return cursor;
}

void lk_cursor_close(lk_cursor *cursor)
{
    note(cursor->db, sqlite3_reset(cursor->statement));
}

bool lk_next(lk_cursor *cursor)
{
    if (cursor->db->failure.status)
        return false;
    int code = sqlite3_step(cursor->statement);
    note(cursor->db, code);
    return code == SQLITE_ROW;
}

int64_t lk_int_at(lk_cursor *cursor, int column)
{
    return sqlite3_column_int64(cursor->statement, column);
}

double lk_real_at(lk_cursor *cursor, int column)
{
    return sqlite3_column_type(cursor->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(cursor->statement, column);
}

const char *lk_text_at(lk_cursor *cursor, int column)
{
    const char *text = (const char *)sqlite3_column_text(cursor->statement, column);
    return text ? text : "";
}

const void *lk_blob_at(lk_cursor *cursor, int column, size_t *size)
{
    const void *bytes = sqlite3_column_blob(cursor->statement, column);
    *size = (size_t)sqlite3_column_bytes(cursor->statement, column);
    return bytes ? bytes : "";
}

lk_value lk_value_at(lk_cursor *cursor, int column)
{
    lk_value value = {.type = sqlite3_column_type(cursor->statement, column)};
    if (value.type == SQLITE_INTEGER)
        value.integer = lk_int_at(cursor, column);
    else if (value.type == SQLITE_FLOAT)
        value.real = sqlite3_column_double(cursor->statement, column);
    else if (value.type == SQLITE_TEXT)
        value.bytes = lk_text_at(cursor, column);
    else if (value.type == SQLITE_BLOB)
        value.bytes = lk_blob_at(cursor, column, &value.size);
    return value;
}

int64_t lk_cursor_finish(lk_cursor *cursor)
{
    int64_t value = lk_next(cursor) ? lk_int_at(cursor, 0) : 0;
    lk_cursor_close(cursor);
    return value;
}

void lk_db_insert_bulk(lk_db *db, const char *insert, const char *row, const lk_value *values)
{
    g_autoptr(GString) sql = g_string_new(insert);
    for (int n = 0; n < LK_BULK; n++)
        g_string_append(g_string_append_c(sql, n ? ',' : ' '), row);
    lk_cursor_finish(lk_db_cursor(db, sql->str, values));
}

int64_t lk_db_last_id(const lk_db *db)
{
    return db->failure.status ? 0 : sqlite3_last_insert_rowid(db->connection);
}

size_t lk_db_changes(const lk_db *db)
{
    return db->failure.status ? 0 : (size_t)sqlite3_changes64(db->connection);
}
