#include "media/jpeg_dc_header.h"

#include <string.h>

enum {
    BASELINE_FRAME = 0xC0,
    EXTENDED_FRAME = 0xC1,
    HUFFMAN_TABLES = 0xC4,
    START_OF_IMAGE = 0xD8,
    START_OF_SCAN = 0xDA,
    QUANTISATION_TABLES = 0xDB,
    RESTART_INTERVAL = 0xDD,
    FIRST_APPLICATION = 0xE0,
    LAST_APPLICATION = 0xEF,
    COMMENT = 0xFE,

    SLOTS = 4,                /* for tables of each kind */
    MOST_BLOCKS_IN_A_BYTE = 4 /* a block takes two codes at least */
};

typedef struct {
    const uint8_t *at;
    size_t left;
} cursor;

/* What the segments define, until the scan header picks from it. Zeros stand for undefined. */
typedef struct {
    lk_dc_huffman huffman[2][SLOTS];
    int quanta[SLOTS];
    const uint8_t *components; /* three bytes each: name, sampling, quantisation slot */
    size_t restart_interval;
} definitions;

/* NULL if fewer bytes are left. */
static const uint8_t *take(cursor *from, size_t size)
{
    if (size > from->left)
        return nullptr;
    from->at += size;
    from->left -= size;
    return from->at - size;
}

static int word_at(const uint8_t *bytes)
{
    return bytes[0] << 8 | bytes[1];
}

static bool within(int value, int low, int high)
{
    return low <= value && value <= high;
}

static size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

static bool read_quantisation(cursor segment, definitions *defined)
{
    while (segment.left) {
        int kind = *take(&segment, 1), wide = kind >> 4, slot = kind & 15;
        const uint8_t *table = take(&segment, wide ? 128 : 64);
        if (!table || wide > 1 || slot >= SLOTS)
            return false;
        defined->quanta[slot] = wide ? word_at(table) : table[0];
    }
    return true;
}

static bool read_huffman(cursor segment, definitions *defined)
{
    while (segment.left) {
        int kind = *take(&segment, 1), is_ac = kind >> 4, slot = kind & 15;
        const uint8_t *counts = take(&segment, LK_DC_LONGEST_CODE);
        if (!counts || is_ac > 1 || slot >= SLOTS)
            return false;
        size_t total = 0;
        for (int n = 0; n < LK_DC_LONGEST_CODE; n++)
            total += counts[n];
        lk_dc_huffman table = {};
        const uint8_t *symbols = take(&segment, total);
        if (!symbols || total > sizeof table.symbols)
            return false;
        memcpy(table.counts, counts, sizeof table.counts);
        memcpy(table.symbols, symbols, total);
        defined->huffman[is_ac][slot] = table;
    }
    return true;
}

static bool read_frame(cursor segment, definitions *defined, lk_dc_header *header)
{
    const uint8_t *fields = take(&segment, 6);
    if (!fields || fields[0] != 8 || defined->components)
        return false;
    header->height = word_at(fields + 1);
    header->width = word_at(fields + 3);
    header->component_count = fields[5];
    defined->components = segment.at;
    return within(header->width, 1, LK_DC_LONGEST_SIDE) &&
           within(header->height, 1, LK_DC_LONGEST_SIDE) && (fields[5] == 1 || fields[5] == 3) &&
           segment.left == 3 * (size_t)fields[5];
}

/* `framed` and `scanned` are a component's entries in the frame header and the scan header. */
static bool read_component(const uint8_t *framed, const uint8_t *scanned,
                           const definitions *defined, lk_dc_component *component)
{
    int dc = scanned[1] >> 4, ac = scanned[1] & 15;
    if (framed[0] != scanned[0] || framed[2] >= SLOTS || dc >= SLOTS || ac >= SLOTS)
        return false;
    *component = (lk_dc_component){.across = framed[1] >> 4,
                                   .down = framed[1] & 15,
                                   .quantum = defined->quanta[framed[2]],
                                   .dc = defined->huffman[0][dc],
                                   .ac = defined->huffman[1][ac]};
    return within(component->across, 1, LK_DC_MOST_SAMPLING) &&
           within(component->down, 1, LK_DC_MOST_SAMPLING) &&
           within(component->quantum, 1, INT16_MAX);
}

static bool read_scan(cursor segment, const definitions *defined, lk_dc_header *header)
{
    static const uint8_t every_term_in_full[] = {0, 63, 0};
    size_t count = (size_t)header->component_count;
    if (!defined->components || segment.left != 4 + 2 * count || *take(&segment, 1) != count)
        return false;
    const uint8_t *framed = defined->components;
    if (count == 3 && (framed[0] == framed[3] || framed[0] == framed[6] || framed[3] == framed[6]))
        return false;
    for (size_t n = 0; n < count; n++)
        if (!read_component(framed + 3 * n, take(&segment, 2), defined, &header->components[n]))
            return false;
    return memcmp(segment.at, every_term_in_full, sizeof every_term_in_full) == 0;
}

static bool lay_out(lk_dc_header *header, size_t restart_interval)
{
    lk_dc_component *luma = &header->components[0];
    if (header->component_count == 1) /* a lone component is not interleaved, whatever it says */
        luma->across = luma->down = 1;
    for (int n = 0; n < header->component_count; n++) {
        const lk_dc_component *component = &header->components[n];
        if (luma->across % component->across || luma->down % component->down)
            return false;
        header->mcu_blocks += (size_t)component->across * (size_t)component->down;
    }
    header->mcus_across = divide_up((size_t)header->width, 8 * (size_t)luma->across);
    header->mcus_down = divide_up((size_t)header->height, 8 * (size_t)luma->down);
    size_t mcus = header->mcus_across * header->mcus_down;
    header->interval_mcus = restart_interval ? restart_interval : mcus;
    header->intervals = divide_up(mcus, header->interval_mcus);
    return header->mcu_blocks <= LK_DC_MCU_BLOCKS &&
           lk_dc_blocks(header) / MOST_BLOCKS_IN_A_BYTE < header->scan_size;
}

static bool read_segment(int marker, cursor segment, definitions *defined, lk_dc_header *header)
{
    switch (marker) {
    case BASELINE_FRAME:
    case EXTENDED_FRAME:
        return read_frame(segment, defined, header);
    case HUFFMAN_TABLES:
        return read_huffman(segment, defined);
    case QUANTISATION_TABLES:
        return read_quantisation(segment, defined);
    case RESTART_INTERVAL:
        if (segment.left != 2)
            return false;
        defined->restart_interval = (size_t)word_at(segment.at);
        return true;
    case START_OF_SCAN:
        return read_scan(segment, defined, header);
    default:
        return marker == COMMENT || within(marker, FIRST_APPLICATION, LAST_APPLICATION);
    }
}

static bool next_segment(cursor *file, int *marker, cursor *segment)
{
    while (file->left >= 2 && word_at(file->at) == 0xFFFF) /* fill */
        take(file, 1);
    const uint8_t *head = take(file, 4);
    if (!head || head[0] != 0xFF || word_at(head + 2) < 2)
        return false;
    *marker = head[1];
    segment->left = (size_t)word_at(head + 2) - 2;
    segment->at = take(file, segment->left);
    return segment->at != nullptr;
}

bool lk_dc_parse_header(const uint8_t *bytes, size_t size, lk_dc_header *header)
{
    cursor file = {bytes, size}, segment;
    definitions defined = {};
    *header = (lk_dc_header){};
    const uint8_t *signature = take(&file, 2);
    if (!signature || signature[0] != 0xFF || signature[1] != START_OF_IMAGE)
        return false;
    for (int marker = START_OF_IMAGE; marker != START_OF_SCAN;)
        if (!next_segment(&file, &marker, &segment) ||
            !read_segment(marker, segment, &defined, header))
            return false;
    header->scan = file.at;
    header->scan_size = file.left;
    return lay_out(header, defined.restart_interval);
}
