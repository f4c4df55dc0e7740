#include "text/unicode.h"

#include <string.h>

/* Keeps what comes before a broken character, so that a text cut short still reads. */
static char *from_utf16(const guint8 *bytes, size_t size, bool big_endian)
{
    size_t count = size / 2;
    g_autofree gunichar2 *units = g_new0(gunichar2, count + 1);
    for (size_t i = 0; i < count; i++)
        units[i] = (gunichar2)(bytes[2 * i + !big_endian] << 8 | bytes[2 * i + big_endian]);
    glong sound = 0;
    char *text = g_utf16_to_utf8(units, -1, &sound, nullptr, nullptr);
    text = text ? text : g_utf16_to_utf8(units, sound, &sound, nullptr, nullptr);
    return text ? text : g_strdup("");
}

/* Text with more sound multi-byte characters than stray bytes is UTF-8 that was damaged. */
static bool is_mostly_utf8(const char *text, size_t size)
{
    long balance = 0;
    for (size_t at = 0; at < size;) {
        bool sound = g_unichar_validate(g_utf8_get_char_validated(text + at, (gssize)(size - at)));
        balance += !sound ? -2 : (guchar)text[at] >= 0x80;
        at += sound ? (size_t)g_utf8_skip[(guchar)text[at]] : 1;
    }
    return balance >= 0;
}

static char *from_bytes(const char *bytes, size_t size, const char *charset)
{
    gssize length = (gssize)strnlen(bytes, size);
    if (g_utf8_validate(bytes, length, nullptr))
        return g_strndup(bytes, (size_t)length);
    char *text =
        charset ? g_convert(bytes, length, "UTF-8", charset, nullptr, nullptr, nullptr) : nullptr;
    if (!text && is_mostly_utf8(bytes, (size_t)length))
        return g_utf8_make_valid(bytes, length);
    text =
        text ? text : g_convert(bytes, length, "UTF-8", "WINDOWS-1252", nullptr, nullptr, nullptr);
    text = text ? text : g_convert(bytes, length, "UTF-8", "ISO-8859-1", nullptr, nullptr, nullptr);
    char *valid = g_utf8_make_valid(text, -1);
    g_free(text);
    return valid;
}

char *lk_decode(const void *bytes, size_t size, const char *charset)
{
    const guint8 *b = bytes;
    if (size >= 2 && (memcmp(b, "\xff\xfe", 2) == 0 || memcmp(b, "\xfe\xff", 2) == 0))
        return from_utf16(b + 2, size - 2, *b == 0xfe);
    if (size >= 3 && memcmp(b, "\xef\xbb\xbf", 3) == 0)
        return from_bytes((const char *)b + 3, size - 3, nullptr);
    if (charset && g_str_has_prefix(charset, "UTF-16"))
        return from_utf16(b, size, g_str_has_suffix(charset, "BE"));
    return from_bytes(size ? bytes : "", size, charset);
}

char *lk_squeeze(char *text)
{
    char *out = text;
    for (const char *in = text, *next; *in; in = next) {
        gunichar character = g_utf8_get_char(in);
        next = g_utf8_next_char(in);
        if (!g_unichar_isspace(character) && !g_unichar_iscntrl(character))
            out = (char *)memmove(out, in, (size_t)(next - in)) + (next - in);
        else if (out > text && out[-1] != ' ')
            *out++ = ' ';
    }
    out[out > text && out[-1] == ' ' ? -1 : 0] = '\0';
    return text;
}

/* Letters that Unicode does not take apart, though people type them plain. */
static const struct {
    gunichar letter;
    const char *plain;
} spellings[] = {
    {L'ß', "ss"}, {L'æ', "ae"}, {L'œ', "oe"}, {L'ø', "o"}, {L'ł', "l"}, {L'đ', "d"},
    {L'ð', "d"},  {L'þ', "th"}, {L'ı', "i"},  {L'ħ', "h"}, {L'ς', "σ"},
};

/* Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and variation selectors.
 * In other scripts a mark makes another letter. */
static bool is_accent(gunichar c)
{
    return g_unichar_ismark(c) && (c < 0x700 || (c >= 0xfe00 && c <= 0xfe0f));
}

static void append_plain(GString *out, gunichar letter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (letter == spellings[i].letter) {
            g_string_append(out, spellings[i].plain);
            return;
        }
    g_string_append_unichar(out, letter);
}

void lk_fold_character(GString *out, gunichar character)
{
    if (character < 0x80) {
        g_string_append_c(out, g_ascii_tolower((char)character));
        return;
    }
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    size_t count = g_unichar_fully_decompose(character, TRUE, parts, G_N_ELEMENTS(parts));
    for (size_t i = 0; i < count; i++)
        if (!is_accent(parts[i]))
            append_plain(out, g_unichar_tolower(parts[i]));
}

char *lk_fold(const char *text)
{
    g_autofree char *decoded = lk_decode(text, strlen(text), nullptr);
    GString *out = g_string_new(nullptr);
    for (const char *at = decoded; *at; at = g_utf8_next_char(at))
        lk_fold_character(out, g_utf8_get_char(at));
    return lk_squeeze(g_string_free(out, FALSE));
}
