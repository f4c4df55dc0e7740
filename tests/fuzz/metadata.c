/* Any bytes, in any container, give labels that are valid text and within the limits. */
#include "media/embedded.h"
#include "sample.h"

/* A caption, keywords as Windows writes them, and a user comment in EXIF's own directory. */
#define EXIF                                                                           \
    "II*\0\x08\0\0\0\x03\0\x0e\x01\x02\0\x04\0\0\0bus\0\x9e\x9c\x01\0\x04\0\0\0a\0;\0" \
    "\x69\x87\x04\0\x01\0\0\0\x2e\0\0\0\x01\0\x86\x92\x07\0\x0c\0\0\0\x3c\0\0\0UNICODE\0h\0i\0"
#define IPTC                                       \
    "8BIM\x04\x04\0\0\0\0\0\x15\x1c\x02\x19\0\x03" \
    "bus\x1c\x02\x37\0\x08"                        \
    "20190704"
#define XMP                                                                                    \
    "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><r:Description"              \
    " xmlns:d='http://purl.org/dc/elements/1.1/' xmlns:x='http://ns.adobe.com/xap/1.0/'"       \
    " x:Rating='3' x:CreateDate='2019-07-04T09:30'><d:subject><r:Bag><r:li>bus</r:li></r:Bag>" \
    "</d:subject></r:Description></r:RDF>"

static const sample samples[] = {
    SAMPLE(EXIF),
    SAMPLE(IPTC),
    SAMPLE(XMP),
    SAMPLE("\xff\xd8\xff\xe1\0\x50"
           "Exif\0\0" EXIF "\xff\xed\0\x31Photoshop 3.0\0" IPTC
           "\xff\xe1\x7f\0http://ns.adobe.com/xap/1.0/\0" XMP),
    SAMPLE("RIFF\0\0\0\0WEBPEXIF\x48\0\0\0" EXIF "XMP \0\x10\0\0" XMP),
    SAMPLE("\x89PNG\r\n\x1a\n\0\0\0\x12zTXtTitle\0\0\x78\x9c\x4b\x2a\x2d\x06\0\x02\x86\x01\x4b...."
           "\0\0\0\x10iTXtAuthor\0\0\0en\0\0ana...."
           "\0\0\0\x2btEXtRaw profile type iptc\0\niptc\n6\n1c0219000161\n...."),
    SAMPLE(
        "\0\0\0\x4dmeta\0\0\0\0\0\0\0\x23iinf\0\0\0\0\0\x01\0\0\0\x15infe\x02\0\0\0\0\x01\0\0Exif\0"
        "\0\0\0\x1eiloc\0\0\0\0\x44\0\0\x01\0\x01\0\0\0\x01\0\0\0\x55\0\0\0\x4c"
        "\0\0\0\0Exif\0\0\0\0" EXIF),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool is_sound(const lk_labels *labels)
{
    g_autofree char *camera = lk_labels_camera(labels);
    bool sound = labels->passages->len <= LK_LABELS_LIMIT && labels->rating >= LK_UNRATED &&
                 labels->rating <= 5 && (!camera || g_utf8_validate(camera, -1, nullptr));
    for (guint n = 0; n < labels->passages->len; n++) {
        const lk_passage *passage = lk_passage_at(labels->passages, n);
        sound &= passage->source < LK_SOURCES && g_utf8_validate(passage->text, -1, nullptr);
    }
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lk_span bytes = lk_span_of(data, size);
    g_autoptr(lk_labels) labels = lk_labels_new();
    for (lk_format format = LK_FORMAT_NONE; format < LK_FORMAT_COUNT; format++)
        lk_read_embedded(labels, format, bytes);
    lk_read_iptc(labels, bytes);
    lk_read_xmp(labels, bytes);
    if (!is_sound(labels))
        abort();
    return 0;
}
