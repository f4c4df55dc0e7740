/* A SQLite connection that keeps its statements, and its first failure.
 *
 * After a failure every statement does nothing and yields no row, so a run of them needs one test
 * at its end, with lk_db_ok or lk_db_commit. One thread at a time may use a connection. */
#pragma once

#include "base/error.h"
#include "base/spares.h"

#include <sqlite3.h>

typedef struct lk_db lk_db;

/* `flags` are sqlite3_open_v2's. A new file is private to its owner, and has its pages sealed. A
 * failure to open shows in lk_db_ok. */
lk_db *lk_db_open(const char *path, int flags);
/* Rolls back what was not committed. A sound connection that is on loan goes back to its home. */
void lk_db_close(lk_db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_db, lk_db_close)
/* Closes for good. */
void lk_db_free(lk_db *db);

typedef struct lk_shelf lk_shelf;

/* What a connection has from the open index that lends it. All zero if none does. */
typedef struct {
    lk_spares *home;
    lk_shelf *shelf;
    uint64_t inode; /* of the catalogue, to tell when another has taken its place */
} lk_loan;

lk_loan *lk_db_loan(lk_db *db);

/* Makes a writer empty its log when that grows long, and on closing, even if it is never alone. */
void lk_db_tend_log(lk_db *db);

/* The folder that holds the database, or NULL if it is in memory. */
const char *lk_db_directory(const lk_db *db);

bool lk_db_ok(const lk_db *db, lk_error *error);
/* Records that the contents are not what they must be. */
void lk_db_damaged(lk_db *db, const char *flaw);
/* Records a failure from elsewhere, so that the work in hand is not committed. */
void lk_db_fail(lk_db *db, const lk_error *cause);

/* Runs statements that have no parameters. */
void lk_db_script(lk_db *db, const char *sql);
void lk_db_begin(lk_db *db);
bool lk_db_commit(lk_db *db, lk_error *error);
/* Gives lk_db_commit a step to take first. If that fails the connection, nothing is committed. */
void lk_db_before_commit(lk_db *db, void (*step)(lk_db *db));

/* A parameter. Text and blobs are borrowed until the statement is done. */
typedef struct {
    int type; /* SQLITE_INTEGER, ... */
    union {
        int64_t integer;
        double real;
        const void *bytes;
    };
    size_t size;
} lk_value;

static inline lk_value lk_int(int64_t value)
{
    return (lk_value){SQLITE_INTEGER, .integer = value};
}

/* NaN is stored as NULL. */
static inline lk_value lk_real(double value)
{
    return (lk_value){SQLITE_FLOAT, .real = value};
}

/* A reference to a row, where 0 means none. */
static inline lk_value lk_id(int64_t id)
{
    return (lk_value){id ? SQLITE_INTEGER : SQLITE_NULL, .integer = id};
}

static inline lk_value lk_text(const char *text)
{
    return (lk_value){text ? SQLITE_TEXT : SQLITE_NULL, .bytes = text};
}

static inline lk_value lk_blob(const void *bytes, size_t size)
{
    return (lk_value){SQLITE_BLOB, .bytes = bytes ? bytes : "", .size = size};
}

/* An address for a function of ours, which finds it with sqlite3_value_pointer. */
#define LK_POINTER_TYPE "fts5_api_ptr" /* the name that FTS5 insists on for its own */
static inline lk_value lk_pointer(void *pointer)
{
    return (lk_value){SQLITE_NULL, .bytes = pointer};
}

/* The rows of a query. Only one cursor may be open on the same SQL text. */
typedef struct lk_cursor lk_cursor;

lk_cursor *lk_db_cursor(lk_db *db, const char *sql, const lk_value *values);
void lk_cursor_close(lk_cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_cursor, lk_cursor_close)

bool lk_next(lk_cursor *cursor);
/* Columns of the current row. NULL reads as 0 or "". Pointers last until the next row. */
int64_t lk_int_at(lk_cursor *cursor, int column);
double lk_real_at(lk_cursor *cursor, int column); /* here NULL is NaN */
const char *lk_text_at(lk_cursor *cursor, int column);
const void *lk_blob_at(lk_cursor *cursor, int column, size_t *size);
/* A column as a parameter for another statement. */
lk_value lk_value_at(lk_cursor *cursor, int column);

/* Runs the statement, closes the cursor, and returns the first value it gave, or 0. */
int64_t lk_cursor_finish(lk_cursor *cursor);

/* lk_select(db, "SELECT name FROM method WHERE id = ?", lk_int(id)) is a cursor. */
#define lk_select(db, sql, ...) lk_db_cursor(db, sql, (const lk_value[]){{}, __VA_ARGS__})
/* The same for a statement that gives one number or none. */
#define lk_run(...) lk_cursor_finish(lk_select(__VA_ARGS__))

enum {
    LK_BULK = 64 /* rows that are worth adding in one statement */
};

/* Runs `insert`, which ends with VALUES, on LK_BULK copies of `row`, such as "(?, ?, 0)". The
 * parameters start at values[1]. */
void lk_db_insert_bulk(lk_db *db, const char *insert, const char *row, const lk_value *values);

int64_t lk_db_last_id(const lk_db *db);
size_t lk_db_changes(const lk_db *db);
