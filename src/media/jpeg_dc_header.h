/* The segments of a JPEG file before its scan (ITU-T T.81, annex B). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LK_DC_COMPONENTS = 3,
    LK_DC_MCU_BLOCKS = 10,
    LK_DC_MOST_SAMPLING = 4,
    LK_DC_LONGEST_SIDE = 65500, /* libjpeg's limit */
    LK_DC_LONGEST_CODE = 16
};

typedef struct {
    uint8_t counts[LK_DC_LONGEST_CODE]; /* of the codes of each length, from 1 */
    uint8_t symbols[256];               /* in the order of their codes, then zeros */
} lk_dc_huffman;

typedef struct {
    int across, down; /* its blocks in an MCU */
    int quantum;      /* of the DC term */
    lk_dc_huffman dc, ac;
} lk_dc_component;

typedef struct {
    int width, height;
    int component_count;
    lk_dc_component components[LK_DC_COMPONENTS]; /* the first one's sampling is the finest */
    size_t mcu_blocks, mcus_across, mcus_down;
    size_t interval_mcus, intervals; /* a file without restart markers has one interval */
    const uint8_t *scan;             /* from the first coded byte to the end of the file */
    size_t scan_size;
} lk_dc_header;

/* False unless the file is of the kind lk_dc_read takes and long enough for the blocks it claims.
 */
bool lk_dc_parse_header(const uint8_t *bytes, size_t size, lk_dc_header *header);

static inline size_t lk_dc_blocks(const lk_dc_header *header)
{
    return header->mcus_across * header->mcus_down * header->mcu_blocks;
}
