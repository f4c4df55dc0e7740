#include "name_list.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    FILE *stream;
    const char *title;
    size_t line;
    char name[PATH_MAX];
    size_t length;
} reader;

const char *lk_name_list_title(const char *file)
{
    return g_str_equal(file, "-") ? "standard input" : file;
}

/* The next byte, with every kind of line end read as a newline. */
static int next_byte(FILE *stream)
{
    int byte = getc_unlocked(stream);
    if (byte != '\r' || lk_common.null)
        return byte;
    if ((byte = getc_unlocked(stream)) != '\n')
        (void)ungetc(byte, stream);
    return '\n';
}

/* Stops at the first byte that no name could have, so a wrong file is never read to its end. */
static bool read_entry(reader *list, lk_error *error)
{
    int end = lk_common.null ? '\0' : '\n';
    list->line++;
    list->length = 0;
    for (int byte; (byte = next_byte(list->stream)) != EOF && byte != end;) {
        if (byte == '\0')
            return lk_fail(error, LK_ERROR_INPUT,
                           "%s:%zu: a name holds a NUL byte; give a path a line in UTF-8 (not "
                           "UTF-16), or use -0 if NUL ends each name",
                           list->title, list->line);
        if (list->length == sizeof list->name - 1)
            return lk_fail(error, LK_ERROR_LIMIT, "%s:%zu: too long for a path; end each with %s",
                           list->title, list->line, end ? "a newline" : "NUL, as -0 is given");
        list->name[list->length++] = (char)byte;
    }
    list->name[list->length] = '\0';
    return !ferror(list->stream) ||
           lk_fail(error, LK_ERROR_IO, "cannot read %s: %s", list->title, g_strerror(errno));
}

/* The entry without what text editors add. Spaces around it stay only if a file's name has them. */
static const char *bare_name(reader *list)
{
    char *name = list->name;
    if (lk_common.null)
        return name;
    if (g_str_has_prefix(name, BYTE_ORDER_MARK))
        name += strlen(BYTE_ORDER_MARK);
    return access(name, F_OK) == 0 ? name : g_strstrip(name);
}

static bool read_entries(reader *list, GPtrArray *names, GArray *lines, lk_error *error)
{
    size_t before = names->len;
    while (!feof(list->stream)) {
        if (!read_entry(list, error))
            return false;
        const char *name = bare_name(list);
        if (*name)
            g_ptr_array_add(names, g_strdup(name));
        if (*name && lines)
            g_array_append_val(lines, list->line);
    }
    return names->len > before ||
           lk_fail(error, LK_ERROR_INPUT, "%s holds no names; give a path a line", list->title);
}

bool lk_read_name_list(const char *file, GPtrArray *names, GArray *lines, lk_error *error)
{
    reader list = {.title = lk_name_list_title(file)};
    bool piped = g_str_equal(file, "-");
    list.stream = piped ? stdin : fopen(file, "re");
    if (!list.stream)
        return lk_fail(error, LK_ERROR_IO, "cannot open the list %s: %s", file, g_strerror(errno));
    bool done = read_entries(&list, names, lines, error);
    if (!piped)
        (void)fclose(list.stream);
    return done;
}
