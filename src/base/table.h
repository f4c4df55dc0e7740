/* Reading a table of text, whether tabs, semicolons, commas, bars or blanks divide its fields.
 *
 * Any field may be in double quotes, with a quote inside it doubled. Blanks around a field, empty
 * fields at the end of a row, empty rows, and comments that begin with "# " are dropped. Titles and
 * headers are rows like any other, since only the caller can tell them from data. */
#pragma once

#include "base/lines.h"

enum {
    LK_TABLE_SAMPLE = 32 /* how many rows are read ahead */
};

typedef struct {
    const char *text;  /* without its quotes; padded like a line */
    size_t start, end; /* in the line */
    bool quoted;
} lk_field;

typedef struct {
    const lk_field *at;
    size_t count;
} lk_fields;

/* How much a row that was split in one way looks like what the caller expects. */
typedef size_t (*lk_fit_fn)(lk_fields row);

typedef struct lk_table lk_table;

/* Takes the separator that fits the first rows best, or the earliest named above among equals. */
lk_table *lk_table_open(const char *path, lk_fit_fn fit, lk_error *error);
void lk_table_close(lk_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_table, lk_table_close)

/* ' ' stands for any run of spaces and tabs. */
char lk_table_separator(const lk_table *table);

/* Before the first lk_table_next: row n of the sample, or no fields past it. */
lk_fields lk_table_peek(lk_table *table, size_t n);

/* Moves to the next row. False at the end, and after a failure: lk_table_ok tells which. */
bool lk_table_next(lk_table *table);
bool lk_table_ok(const lk_table *table, lk_error *error);

/* The current row, whole or split. It has at least one field. Both last until the next call. */
const lk_line *lk_table_line(const lk_table *table);
lk_fields lk_table_fields(lk_table *table);

/* Fields `first` to `last` of the current split as one, for a name that holds the separator. */
char *lk_table_join(const lk_table *table, size_t first, size_t last);

/* Puts the file and the current line before the message in `error`, and is false. What would be
 * wrong usage on a command line is bad input here. */
bool lk_table_blame(const lk_table *table, lk_error *error);
#define lk_table_fail(table, error, ...) \
    (lk_set_error(error, LK_ERROR_INPUT, __VA_ARGS__), lk_table_blame(table, error), false)

/* Appends `text` so that it reads back as one field, whatever the separator. */
void lk_append_field(GString *out, const char *text, bool always_quote);
