/* Reading a text file a line at a time, as editors and spreadsheets save it: with any line ending,
 * and with or without a byte order mark. The file may be a pipe. */
#pragma once

#include "base/error.h"

enum {
    LK_LINE_LIMIT = 64 << 20, /* bytes */
    LK_LINE_PADDING = 8,      /* bytes that may be read, though they mean nothing, after a line */
};

typedef struct lk_lines lk_lines;

typedef struct {
    const char *text; /* without its ending; lasts until the next line */
    size_t length;
    size_t number; /* from 1 */
} lk_line;

lk_lines *lk_lines_open(const char *path, lk_error *error);
void lk_lines_close(lk_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_lines, lk_lines_close)

/* A line goes on through any breaks inside a field that is in double quotes.
 * False at the end, and after a failure: lk_lines_ok tells which. */
bool lk_lines_next(lk_lines *lines, lk_line *line);
bool lk_lines_ok(const lk_lines *lines, lk_error *error);
