/* IPTC's Information Interchange Model: records of a marker, two numbers, a length and a value. */
#include "text/labels.h"

enum {
    MARKER = 0x1c,
    DATE_CREATED = 0x0237,
    TIME_CREATED = 0x023c,
    RESOURCE_IPTC = 0x0404,
    MOST_RECORDS = 10000,
};

static const struct {
    unsigned number;
    lk_source source;
} texts[] = {
    {0x0205, LK_FROM_TITLE},   {0x0214, LK_FROM_KEYWORD}, {0x0219, LK_FROM_KEYWORD},
    {0x0250, LK_FROM_AUTHOR},  {0x025a, LK_FROM_PLACE},   {0x025c, LK_FROM_PLACE},
    {0x025f, LK_FROM_PLACE},   {0x0265, LK_FROM_PLACE},   {0x0269, LK_FROM_TITLE},
    {0x0278, LK_FROM_CAPTION},
};

/* Takes the first record off `records`, and returns its value. A length with its top bit set is
 * the width of the real one. */
static lk_span take_record(lk_span *records)
{
    uint64_t size = lk_span_number(*records, 3, 2);
    unsigned width = size & 0x8000 ? (unsigned)size & 0x7fff : 0;
    lk_span rest = lk_span_from(*records, 5 + width);
    size = width ? lk_span_number(*records, 5, width) : size;
    *records = lk_span_from(rest, size);
    return lk_span_part(rest, 0, size);
}

static void read_records(lk_labels *labels, lk_span records)
{
    char moment[] = "00000000000000";
    for (int n = 0; n < MOST_RECORDS && lk_span_number(records, 0, 1) == MARKER; n++) {
        uint64_t number = lk_span_number(records, 1, 2);
        lk_span value = take_record(&records);
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            if (number == texts[i].number)
                lk_labels_read(labels, (int)texts[i].source, value, nullptr);
        if (number == DATE_CREATED)
            lk_span_read(value, 0, moment, 8);
        else if (number == TIME_CREATED)
            lk_span_read(value, 0, moment + 8, 6);
    }
    lk_labels_set(labels, LK_FIELD_DATE + LK_DATE_CREATED, moment);
}

/* A resource is "8BIM", a number, a name and a value, the last two padded to even lengths. */
static lk_span find_records(lk_span resources)
{
    for (int n = 0; n < MOST_RECORDS && lk_span_has(resources, 0, "8BIM"); n++) {
        uint64_t header = 6 + (lk_span_number(resources, 6, 1) | 1) + 1 + 4;
        uint64_t size = lk_span_number(resources, header - 4, 4);
        if (lk_span_number(resources, 4, 2) == RESOURCE_IPTC)
            return lk_span_part(resources, header, size);
        resources = lk_span_from(resources, header + size + size % 2);
    }
    return resources;
}

void lk_read_iptc(lk_labels *labels, lk_span block)
{
    block.little_endian = false;
    block = lk_span_from(block, lk_span_has(block, 0, "Photoshop 3.0\0") ? 14 : 0);
    read_records(labels, find_records(block));
}
