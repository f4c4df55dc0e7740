#include "json.h"

#include "decimal.h"
#include "output.h"

#include <math.h>

lk_json *lk_json_start(void)
{
    return g_string_new("{");
}

void lk_json_finish(lk_json *json)
{
    lk_write(g_string_append(json, "}\n"));
    g_string_free(json, true);
}

static void begin_value(lk_json *json, const char *key)
{
    char last = json->str[json->len - 1];
    if (last != '{' && last != '[')
        g_string_append_c(json, ',');
    if (key) {
        g_string_append_c(json, '"');
        g_string_append(json, key);
        g_string_append_c(json, '"');
        g_string_append_c(json, ':');
    }
}

void lk_json_open(lk_json *json, const char *key, char bracket)
{
    begin_value(json, key);
    g_string_append_c(json, bracket);
}

void lk_json_close(lk_json *json, char bracket)
{
    g_string_append_c(json, bracket);
}

void lk_json_bool(lk_json *json, const char *key, bool value)
{
    begin_value(json, key);
    g_string_append(json, value ? "true" : "false");
}

/* A listing holds half a million numbers, and printf would be most of its time. */
static void append_digits(lk_json *json, uint64_t value)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    g_string_append_len(json, first, end - first);
}

void lk_json_count(lk_json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    append_digits(json, value);
}

void lk_json_integer(lk_json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    if (value < 0)
        g_string_append_c(json, '-');
    append_digits(json, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void lk_json_number(lk_json *json, const char *key, double value)
{
    begin_value(json, key);
    if (isfinite(value))
        lk_append_decimal(json, value);
    else
        g_string_append(json, "null");
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Appends the character that starts at `text` and returns its length, or 0 if none does. */
static size_t append_special(lk_json *json, const char *text)
{
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character)) {
        g_string_append(json, "\uFFFD");
        return 0;
    }
    if (character == '"' || character == '\\')
        g_string_append_printf(json, "\\%c", *text);
    else if (g_unichar_iscntrl(character))
        g_string_append_printf(json, "\\u%04x", character);
    else
        g_string_append_unichar(json, character);
    return g_utf8_next_char(text) - text;
}

/* False when some bytes had to be replaced. */
static bool append_string(lk_json *json, const char *key, const char *text)
{
    bool exact = true;
    begin_value(json, key);
    g_string_append_c(json, '"');
    while (*text) {
        size_t length = 0;
        while (is_plain(text[length]))
            length++;
        if (length)
            g_string_append_len(json, text, (gssize)length);
        else
            length = append_special(json, text);
        exact = exact && length;
        text += MAX(length, 1);
    }
    g_string_append_c(json, '"');
    return exact;
}

void lk_json_text(lk_json *json, const char *key, const char *text)
{
    append_string(json, key, text);
}

void lk_json_name(lk_json *json, const char *key, const char *name)
{
    if (append_string(json, key, name))
        return;
    g_autofree char *exact_key = g_strconcat(key, "_base64", nullptr);
    g_autofree char *encoded = g_base64_encode((const guchar *)name, strlen(name));
    append_string(json, exact_key, encoded);
}

void lk_json_open_named(lk_json *json, const char *name)
{
    append_string(json, nullptr, name);
    g_string_append(json, ":{");
}

void lk_json_notes(lk_json *json, const char *key, const lk_notes *list)
{
    lk_json_open(json, key, '[');
    for (size_t n = 0; n < list->count; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_name(json, "name", list->notes[n].name);
        lk_json_text(json, "reason", list->notes[n].reason);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}
