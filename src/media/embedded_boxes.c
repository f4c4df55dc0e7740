/* ISO media files are boxes: a size, a type and a body. JPEG XL and Canon's CR3 give metadata boxes
 * of its own. HEIC and AVIF list it as items, and say elsewhere where each item's bytes are. */
#include "media/embedded.h"

#define XMP_UUID "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
#define CANON_UUID "\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48"

enum {
    MOST_BOXES = 4096, /* looked at in one place */
    MOST_BLOCKS = 8,   /* of metadata among the items */
};

typedef struct {
    lk_span rest, body;
    char type[5];
    int count;
} boxes;

static bool next_box(boxes *b)
{
    uint64_t size = lk_span_number(b->rest, 0, 4), header = size == 1 ? 16 : 8;
    size = size == 1 ? lk_span_number(b->rest, 8, 8) : size ? size : b->rest.size;
    if (size < header || b->count++ == MOST_BOXES || !lk_span_read(b->rest, 4, b->type, 4))
        return false;
    b->body = lk_span_part(b->rest, header, size - header);
    b->rest = lk_span_from(b->rest, size);
    return true;
}

/* The body of the first box of a type; empty if there is none. */
static lk_span find_box(lk_span within, const char *type)
{
    for (boxes b = {.rest = within}; next_box(&b);)
        if (g_str_equal(b.type, type))
            return b.body;
    return lk_span_part(within, 0, 0);
}

static uint64_t take(lk_span *span, uint64_t width)
{
    uint64_t number = lk_span_number(*span, 0, (unsigned)width);
    *span = lk_span_from(*span, width);
    return number;
}

/* The first extent of an item, which is all of it as writers lay metadata out. */
static lk_span locate(lk_span file, lk_span meta, uint64_t item)
{
    lk_span table = find_box(meta, "iloc");
    uint64_t version = take(&table, 4) >> 24, widths = take(&table, 2);
    uint64_t offset_width = widths >> 12, size_width = widths >> 8 & 15,
             base_width = widths >> 4 & 15;
    uint64_t index_width = version ? widths & 15 : 0, id_width = version < 2 ? 2 : 4;
    for (uint64_t left = take(&table, id_width); left > 0 && table.size; left--) {
        uint64_t id = take(&table, id_width), in_meta = take(&table, version ? 2 : 0) & 15;
        take(&table, 2);
        uint64_t base = take(&table, base_width), extents = take(&table, 2);
        if (id == item) {
            take(&table, index_width);
            uint64_t offset = base + take(&table, offset_width);
            return lk_span_part(in_meta ? find_box(meta, "idat") : file, offset,
                                take(&table, size_width));
        }
        table = lk_span_from(table, extents * (index_width + offset_width + size_width));
    }
    return lk_span_part(file, 0, 0);
}

/* A number first says how far on the TIFF header is. */
static void read_exif_box(lk_labels *labels, lk_span body)
{
    lk_read_exif(labels, lk_span_from(body, 4 + lk_span_number(body, 0, 4)));
}

static void read_items(lk_labels *labels, lk_span file, lk_span meta)
{
    lk_span list = find_box(meta, "iinf");
    boxes b = {.rest = lk_span_from(list, lk_span_number(list, 0, 1) ? 8 : 6)};
    for (int blocks = 0; blocks < MOST_BLOCKS && next_box(&b);) {
        uint64_t version = take(&b.body, 4) >> 24, id = take(&b.body, version < 3 ? 2 : 4);
        bool exif = lk_span_has(b.body, 2, "Exif"), xmp = lk_span_has(b.body, 2, "mime");
        if (exif)
            read_exif_box(labels, locate(file, meta, id));
        if (xmp)
            lk_read_xmp(labels, locate(file, meta, id));
        blocks += exif || xmp;
    }
}

static void read_canon(lk_labels *labels, lk_span movie)
{
    lk_span own = find_box(movie, "uuid");
    if (!lk_span_has(own, 0, CANON_UUID))
        return;
    lk_read_exif(labels, find_box(lk_span_from(own, 16), "CMT1"));
    lk_read_exif(labels, find_box(lk_span_from(own, 16), "CMT2"));
}

void lk_read_embedded_boxes(lk_labels *labels, lk_span file)
{
    read_items(labels, file, lk_span_from(find_box(file, "meta"), 4));
    read_canon(labels, find_box(file, "moov"));
    for (boxes b = {.rest = file}; next_box(&b);) {
        if (g_str_equal(b.type, "Exif"))
            read_exif_box(labels, b.body);
        else if (g_str_equal(b.type, "xml "))
            lk_read_xmp(labels, b.body);
        else if (g_str_equal(b.type, "uuid") && lk_span_has(b.body, 0, XMP_UUID))
            lk_read_xmp(labels, lk_span_from(b.body, 16));
    }
}
