#include "base/lines.h"

#include <stdio.h>

enum {
    CHUNK = 1 << 17
};

struct lk_lines {
    char *path;
    FILE *file;
    GString *buffer;
    size_t start;  /* of the next line in the buffer */
    size_t number; /* of the next line */
    lk_error failure;
};

static void pad(GString *buffer, size_t length)
{
    g_string_set_size(buffer, length + LK_LINE_PADDING);
    memset(buffer->str + length, 0, LK_LINE_PADDING);
    g_string_truncate(buffer, length);
}

/* Drops the lines already given and reads on. False if there is no more. */
static bool refill(lk_lines *lines)
{
    GString *buffer = g_string_erase(lines->buffer, 0, (gssize)lines->start);
    size_t kept = buffer->len;
    lines->start = 0;
    g_string_set_size(buffer, kept + CHUNK);
    size_t got = fread(buffer->str + kept, 1, CHUNK, lines->file);
    pad(buffer, kept + got);
    if (ferror(lines->file))
        return lk_fail_errno(&lines->failure, "cannot read %s", lines->path);
    return got > 0;
}

static bool convert_from_utf16(lk_lines *lines)
{
    while (refill(lines))
        continue;
    size_t length;
    g_autofree char *text = g_convert(lines->buffer->str, (gssize)lines->buffer->len, "UTF-8",
                                      "UTF-16", nullptr, &length, nullptr);
    if (!text)
        return lk_fail(&lines->failure, LK_ERROR_INPUT, "%s is broken UTF-16; save it as UTF-8",
                       lines->path);
    pad(g_string_overwrite_len(lines->buffer, 0, text, (gssize)length), length);
    return true;
}

lk_lines *lk_lines_open(const char *path, lk_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        lk_set_errno(error, "cannot read %s", path);
        return nullptr;
    }
    g_autoptr(lk_lines) lines = g_new(lk_lines, 1);
    *lines = (lk_lines){g_strdup(path), file, g_string_new(nullptr), .number = 1};
    refill(lines);
    const char *first = lines->buffer->str;
    if (memcmp(first, "\xFF\xFE", 2) == 0 || memcmp(first, "\xFE\xFF", 2) == 0)
        convert_from_utf16(lines);
    return lk_lines_ok(lines, error) ? g_steal_pointer(&lines) : nullptr;
}

void lk_lines_close(lk_lines *lines)
{
    fclose(lines->file);
    g_string_free(lines->buffer, TRUE);
    g_free(lines->path);
    g_free(lines);
}

bool lk_lines_ok(const lk_lines *lines, lk_error *error)
{
    return !lines->failure.status || lk_fail_as(error, &lines->failure);
}

static bool refuse(lk_lines *lines, lk_status status, const char *flaw)
{
    return lk_fail(&lines->failure, status, "%s:%zu: %s", lines->path, lines->number, flaw);
}

/* How far the search for the end of a line has come. */
typedef struct {
    size_t length, breaks;
    size_t closed_at; /* just past the last closing quote: another here is a doubled one */
    bool quoted;
} scan;

/* Advances to the line's ending, or to a zero byte, which the buffer ends with. */
static void find_ending(const char *text, scan *s)
{
    for (;; s->length++) {
        s->length += strcspn(text + s->length, "\n\r\"");
        char stop = text[s->length];
        if (!stop || (stop != '"' && !s->quoted))
            return;
        if (stop != '"') {
            s->breaks += stop == '\n';
        } else if (s->quoted) {
            s->quoted = false;
            s->closed_at = s->length + 1;
        } else {
            s->quoted = s->length == s->closed_at || strchr(" \t,;|", text[s->length - 1]);
        }
    }
}

/* Reads until the buffer holds the whole line and the byte after its ending, if there is one. */
static bool buffer_line(lk_lines *lines, scan *s)
{
    size_t held;
    do {
        find_ending(lines->buffer->str + lines->start, s);
        held = lines->buffer->len - lines->start;
    } while (s->length + 1 >= held && s->length <= LK_LINE_LIMIT && refill(lines));

    if (lines->failure.status || !held)
        return false;
    if (s->length < held && !lines->buffer->str[lines->start + s->length])
        return refuse(lines, LK_ERROR_FOREIGN, "this is not text; save it as plain text or CSV");
    if (s->quoted)
        return refuse(lines, LK_ERROR_INPUT, "a quotation mark is never closed");
    return s->length <= LK_LINE_LIMIT ||
           refuse(lines, LK_ERROR_LIMIT, "the line is longer than the limit of 64 MiB");
}

bool lk_lines_next(lk_lines *lines, lk_line *line)
{
    scan s = {};
    if (lines->failure.status)
        return false;
    /* Files that were joined with cat have a mark at the start of each part. */
    while (strncmp(lines->buffer->str + lines->start, "\xEF\xBB\xBF", 3) == 0)
        lines->start += 3;
    if (!buffer_line(lines, &s))
        return false;
    char *text = lines->buffer->str + lines->start, *end = text + s.length;
    *line = (lk_line){text, s.length, lines->number};
    lines->start += s.length + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    lines->number += 1 + s.breaks;
    *end = '\0';
    return true;
}
