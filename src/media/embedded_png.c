/* PNG has a chunk for EXIF. All else goes in text chunks, each a key and a value. */
#include "media/embedded.h"

#define ZLIB_CONST
#include <zlib.h>

static const struct {
    const char *key;
    int field;
} keys[] = {
    {"Title", LK_FROM_TITLE},        {"Description", LK_FROM_CAPTION},
    {"Comment", LK_FROM_COMMENT},    {"Author", LK_FROM_AUTHOR},
    {"Keywords", LK_FIELD_KEYWORDS}, {"Creation Time", LK_FIELD_DATE + LK_DATE_CREATED},
    {"parameters", LK_FROM_COMMENT}, /* the prompt of a generated image */
};

static GString *inflated(lk_labels *labels, const char *bytes, size_t size)
{
    GString *out = g_string_new(nullptr);
    z_stream z = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    for (int status = inflateInit(&z); status == Z_OK && labels->allowance;) {
        Bytef part[16384];
        z.next_out = part;
        z.avail_out = (uInt)MIN(sizeof part, labels->allowance);
        status = inflate(&z, Z_NO_FLUSH);
        g_string_append_len(out, (const char *)part, z.next_out - part);
        labels->allowance -= (size_t)(z.next_out - part);
    }
    inflateEnd(&z);
    return out;
}

/* ImageMagick's form: a line with a name, a line with a length, then the block in hexadecimal. */
static void read_profile(lk_labels *labels, const char *type, const char *text)
{
    g_autoptr(GString) bytes = g_string_new(nullptr);
    for (int line = 0; line < 2; line++)
        text = strchrnul(text + (*text == '\n'), '\n');
    for (; g_ascii_isxdigit(*(text += strspn(text, " \r\n"))) && g_ascii_isxdigit(text[1]);
         text += 2)
        g_string_append_c(
            bytes, (char)(16 * g_ascii_xdigit_value(text[0]) + g_ascii_xdigit_value(text[1])));
    lk_span block = lk_span_of(bytes->str, bytes->len);
    if (g_str_equal(type, "exif") || g_str_equal(type, "APP1"))
        lk_read_exif(labels, block);
    else if (g_str_equal(type, "iptc") || g_str_equal(type, "8bim"))
        lk_read_iptc(labels, block);
    else if (g_str_equal(type, "xmp"))
        lk_read_xmp(labels, block);
}

static void read_value(lk_labels *labels, const char *key, const char *value, size_t size)
{
    static const char profile[] = "Raw profile type ";
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_ascii_strcasecmp(key, keys[i].key) == 0)
            lk_labels_read(labels, keys[i].field, lk_span_of(value, size), nullptr);
    if (g_str_equal(key, "XML:com.adobe.xmp"))
        lk_read_xmp(labels, lk_span_of(value, size));
    else if (g_str_has_prefix(key, profile))
        read_profile(labels, key + strlen(profile), value);
}

/* After the key, zTXt has a byte for its method. iTXt has a flag for compression, that byte, a
 * language and a translated key. */
static void read_text(lk_labels *labels, char type, lk_span body)
{
    g_autofree char *bytes = lk_labels_load(labels, body);
    if (!bytes)
        return;
    size_t at = strlen(bytes) + 1;
    bool packed = type == 'z' || (type == 'i' && at < body.size && bytes[at]);
    at += type == 'z' ? 1 : type == 'i' ? 2 : 0;
    for (int n = 0; type == 'i' && n < 2 && at < body.size; n++)
        at += strlen(bytes + at) + 1;
    if (at >= body.size)
        return;
    g_autoptr(GString) value = packed ? inflated(labels, bytes + at, body.size - at) : nullptr;
    read_value(labels, bytes, value ? value->str : bytes + at, value ? value->len : body.size - at);
}

void lk_read_embedded_png(lk_labels *labels, lk_span file)
{
    lk_span rest = lk_span_from(file, 8);
    for (char header[8]; lk_span_read(rest, 0, header, 8) && memcmp(header + 4, "IEND", 4) != 0;) {
        uint64_t size = lk_span_number(lk_span_of(header, 8), 0, 4);
        const char *type = header + 4;
        if (!g_ascii_isalpha(*type))
            break;
        if (memcmp(type, "eXIf", 4) == 0)
            lk_read_exif(labels, lk_span_part(rest, 8, size));
        else if (memcmp(type, "tEXt", 4) == 0 || memcmp(type + 1, "TXt", 3) == 0)
            read_text(labels, *type, lk_span_part(rest, 8, size));
        rest = lk_span_from(rest, 8 + size + 4);
    }
}
