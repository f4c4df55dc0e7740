#include "terminal/text.h"

#include <glib.h>

/* The line and paragraph separators, and the bidirectional embeddings, overrides and isolates. */
static bool changes_layout(gunichar character)
{
    return (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void append_escaped_byte(GString *text, char byte)
{
    static const char named[] = "\n\r\t", letters[] = "nrt";
    const char *found = strchr(named, byte);
    if (found)
        g_string_append_printf(text, "\\%c", letters[found - named]);
    else
        g_string_append_printf(text, "\\x%02X", (guchar)byte);
}

char *lk_escape(const char *bytes)
{
    GString *text = g_string_new(nullptr);
    while (*bytes) {
        gunichar character = g_utf8_get_char_validated(bytes, -1);
        if (!g_unichar_validate(character) || g_ascii_iscntrl(*bytes)) {
            append_escaped_byte(text, *bytes++);
            continue;
        }
        if (g_unichar_iscntrl(character) || changes_layout(character))
            g_string_append_printf(text, "\\u%04X", character);
        else
            g_string_append_unichar(text, character);
        bytes = g_utf8_next_char(bytes);
    }
    return g_string_free(text, false);
}

static size_t cells_of_first(const char *text)
{
    gunichar character = g_utf8_get_char(text);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t lk_cell_count(const char *text)
{
    size_t cells = 0;
    for (; *text; text = g_utf8_next_char(text))
        cells += cells_of_first(text);
    return cells;
}

char *lk_shorten(const char *text, size_t cells)
{
    if (lk_cell_count(text) <= cells)
        return g_strdup(text);
    const char *end = text;
    for (size_t used = 1; (used += cells_of_first(end)) <= cells;)
        end = g_utf8_next_char(end);
    return g_strdup_printf("%.*s…", (int)(end - text), text);
}
