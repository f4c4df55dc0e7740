#include "media/embedded.h"

#define XMP_LABEL "http://ns.adobe.com/xap/1.0/\0"
#define MORE_XMP_LABEL "http://ns.adobe.com/xmp/extension/\0"
#define PHOTOSHOP_LABEL "Photoshop 3.0\0"

enum {
    APP1 = 0xe1,
    APP13 = 0xed,
    START_OF_SCAN = 0xda,
    MORE_XMP_HEADER = 40, /* after the label: a digest, the whole length and this part's offset */
    MOST_PARTS = 65536,   /* segments or chunks looked at */
};

/* A block that does not fit a JPEG segment goes on in the next. */
typedef struct {
    GString *xmp, *photoshop;
} overflow;

static void gather(lk_labels *labels, GString *whole, lk_span part)
{
    g_autofree char *bytes = lk_labels_load(labels, part);
    if (bytes)
        g_string_append_len(whole, bytes, (gssize)part.size);
}

static void read_segment(lk_labels *labels, uint64_t marker, lk_span body, overflow *more)
{
    if (marker == APP1 && lk_span_has(body, 0, "Exif\0"))
        lk_read_exif(labels, body);
    else if (marker == APP1 && lk_span_has(body, 0, XMP_LABEL))
        lk_read_xmp(labels, lk_span_from(body, sizeof XMP_LABEL - 1));
    else if (marker == APP1 && lk_span_has(body, 0, MORE_XMP_LABEL))
        gather(labels, more->xmp, lk_span_from(body, sizeof MORE_XMP_LABEL - 1 + MORE_XMP_HEADER));
    else if (marker == APP13 && lk_span_has(body, 0, PHOTOSHOP_LABEL))
        gather(labels, more->photoshop, lk_span_from(body, sizeof PHOTOSHOP_LABEL - 1));
}

/* Phones put megabytes of depth map in extended XMP, and no words. Parsing that would cost more
 * than decoding the photo. */
static bool may_hold_words(const GString *xmp)
{
    static const char *const signs[] = {"purl.org/dc/", "/lightroom/", "/photoshop/", "/regions/"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(xmp->str, signs[i]))
            return true;
    return false;
}

static void read_jpeg(lk_labels *labels, lk_span file)
{
    g_autoptr(GString) xmp = g_string_new(nullptr), photoshop = g_string_new(nullptr);
    lk_span rest = lk_span_from(file, 2);
    for (int n = 0; n < MOST_PARTS && rest.size; n++) {
        uint64_t marker = lk_span_number(rest, 1, 1), length = lk_span_number(rest, 2, 2);
        bool junk = lk_span_number(rest, 0, 1) != 0xff || marker == 0xff || !marker || length < 2;
        if (!junk && marker == START_OF_SCAN)
            break;
        if (!junk)
            read_segment(labels, marker, lk_span_part(rest, 4, length - 2),
                         &(overflow){xmp, photoshop});
        rest = lk_span_from(rest, junk ? 1 : 2 + length);
    }
    if (may_hold_words(xmp))
        lk_read_xmp(labels, lk_span_of(xmp->str, xmp->len));
    if (photoshop->len)
        lk_read_iptc(labels, lk_span_of(photoshop->str, photoshop->len));
}

static void read_webp(lk_labels *labels, lk_span file)
{
    lk_span rest = lk_span_from(file, 12);
    rest.little_endian = true;
    for (int n = 0; n < MOST_PARTS && rest.size; n++) {
        uint64_t size = lk_span_number(rest, 4, 4);
        if (lk_span_has(rest, 0, "EXIF"))
            lk_read_exif(labels, lk_span_part(rest, 8, size));
        else if (lk_span_has(rest, 0, "XMP "))
            lk_read_xmp(labels, lk_span_part(rest, 8, size));
        rest = lk_span_from(rest, 8 + size + size % 2);
    }
}

/* Fujifilm keeps its metadata in a JPEG inside. Most other makers' files are TIFFs. */
static void read_raw(lk_labels *labels, lk_span file)
{
    if (lk_span_has(file, 0, "FUJIFILM"))
        read_jpeg(labels, lk_span_from(file, lk_span_number(file, 84, 4)));
    else if (lk_span_has(file, 4, "ftyp"))
        lk_read_embedded_boxes(labels, file);
    else
        lk_read_exif(labels, file);
}

void lk_read_embedded(lk_labels *labels, lk_format format, lk_span file)
{
    static void (*const readers[LK_FORMAT_COUNT])(lk_labels *, lk_span) = {
        [LK_FORMAT_JPEG] = read_jpeg,
        [LK_FORMAT_PNG] = lk_read_embedded_png,
        [LK_FORMAT_WEBP] = read_webp,
        [LK_FORMAT_TIFF] = lk_read_exif,
        [LK_FORMAT_HEIC] = lk_read_embedded_boxes,
        [LK_FORMAT_AVIF] = lk_read_embedded_boxes,
        [LK_FORMAT_JXL] = lk_read_embedded_boxes,
        [LK_FORMAT_RAW] = read_raw,
    };
    if (readers[format])
        readers[format](labels, file);
}
