/* The directories of TIFF, and so of EXIF and most RAW files. libexif looks no further than 64 KB,
 * and a TIFF file often keeps its directory at the end, with its XMP and IPTC. */
#include "text/labels.h"

enum {
    MOST_ENTRIES = 1024,
    TAG_XMP = 0x02bc,
    TAG_RATING = 0x4746,
    TAG_IPTC = 0x83bb,
    TAG_PHOTOSHOP = 0x8649,
    TAG_EXIF = 0x8769,
    TAG_USER_COMMENT = 0x9286,
};

static const struct {
    unsigned tag;
    int field;
    const char *charset;
} texts[] = {
    {0x010d, LK_FROM_TITLE, nullptr},
    {0x010e, LK_FROM_CAPTION, nullptr},
    {0x010f, LK_FIELD_MAKE, nullptr},
    {0x0110, LK_FIELD_MODEL, nullptr},
    {0x0132, LK_FIELD_DATE + LK_DATE_MODIFIED, nullptr},
    {0x013b, LK_FROM_AUTHOR, nullptr},
    {0x9003, LK_FIELD_DATE + LK_DATE_ORIGINAL, nullptr},
    {0x9004, LK_FIELD_DATE + LK_DATE_DIGITISED, nullptr},
    {0xa436, LK_FROM_TITLE, nullptr},
    /* What Windows writes. */
    {0x9c9b, LK_FROM_TITLE, "UTF-16LE"},
    {0x9c9c, LK_FROM_COMMENT, "UTF-16LE"},
    {0x9c9d, LK_FROM_AUTHOR, "UTF-16LE"},
    {0x9c9e, LK_FIELD_KEYWORDS, "UTF-16LE"},
    {0x9c9f, LK_FROM_CAPTION, "UTF-16LE"},
};

typedef struct {
    lk_span bytes;
    unsigned word; /* the width of an offset: 4, or 8 in BigTIFF */
} tiff;

/* A value that fits in its entry stands there, in place of its offset. */
static lk_span value_of(const tiff *t, lk_span entry)
{
    static const uint8_t widths[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    uint64_t type = lk_span_number(entry, 2, 2);
    uint64_t size = lk_span_number(entry, 4, t->word) * (type < sizeof widths ? widths[type] : 1);
    return size <= t->word
               ? lk_span_part(entry, 4 + t->word, size)
               : lk_span_part(t->bytes, lk_span_number(entry, 4 + t->word, t->word), size);
}

/* Eight bytes name the encoding. Writers disagree on the byte order of UTF-16, so a first letter
 * from Latin-1 is believed before the file. */
static void read_user_comment(lk_labels *labels, lk_span value)
{
    lk_span text = lk_span_from(value, 8);
    bool little = !lk_span_number(text, 1, 1) || (lk_span_number(text, 0, 1) && text.little_endian);
    if (lk_span_has(value, 0, "UNICODE"))
        lk_labels_read(labels, LK_FROM_COMMENT, text, little ? "UTF-16LE" : "UTF-16BE");
    else if (lk_span_has(value, 0, "ASCII") || !lk_span_number(value, 0, 8))
        lk_labels_read(labels, LK_FROM_COMMENT, text, nullptr);
}

static void read_entry(lk_labels *labels, const tiff *t, uint64_t tag, lk_span entry)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (tag == texts[i].tag)
            lk_labels_read(labels, texts[i].field, value_of(t, entry), texts[i].charset);
    if (tag == TAG_XMP)
        lk_read_xmp(labels, value_of(t, entry));
    else if (tag == TAG_IPTC || tag == TAG_PHOTOSHOP)
        lk_read_iptc(labels, value_of(t, entry));
    else if (tag == TAG_USER_COMMENT)
        read_user_comment(labels, value_of(t, entry));
    else if (tag == TAG_RATING && labels->rating == LK_UNRATED)
        labels->rating = (int)MIN(lk_span_number(value_of(t, entry), 0, 2), 5);
}

/* Returns where the directory says that EXIF's own is, or 0. */
static uint64_t read_directory(lk_labels *labels, const tiff *t, uint64_t offset)
{
    unsigned header = t->word == 8 ? 8 : 2, entry_size = 4 + 2 * t->word;
    uint64_t count = MIN(lk_span_number(t->bytes, offset, header), MOST_ENTRIES), exif = 0;
    lk_span entries = lk_span_from(lk_span_from(t->bytes, offset), header);
    for (uint64_t i = 0; i < count && i * entry_size < entries.size; i++) {
        lk_span entry = lk_span_part(entries, i * entry_size, entry_size);
        uint64_t tag = lk_span_number(entry, 0, 2);
        if (tag == TAG_EXIF) {
            lk_span value = value_of(t, entry);
            exif = lk_span_number(value, 0, (unsigned)MIN(value.size, t->word));
        }
        read_entry(labels, t, tag, entry);
    }
    return exif;
}

void lk_read_exif(lk_labels *labels, lk_span block)
{
    block = lk_span_from(block, lk_span_has(block, 0, "Exif\0") ? 6 : 0);
    block.little_endian = lk_span_has(block, 0, "II");
    if (!block.little_endian && !lk_span_has(block, 0, "MM"))
        return;
    tiff t = {block, lk_span_number(block, 2, 2) == 43 ? 8 : 4};
    uint64_t exif = read_directory(labels, &t, lk_span_number(block, t.word, t.word));
    if (exif)
        read_directory(labels, &t, exif);
}
