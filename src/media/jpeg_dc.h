/* Reads a JPEG at 1/8 scale from its DC terms alone, several times faster than a full entropy
 * decode. It takes only files it is sure of; libjpeg-turbo gets the rest. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* One sample for each 8x8 block of a component. */
typedef struct {
    const uint8_t *samples;
    int width, height; /* the blocks that hold some of the picture */
    size_t stride;
    int shrink_x, shrink_y; /* a sample spans 8 * shrink pixels: 1 for luma, often 2 for chroma */
} lk_dc_plane;

typedef struct {
    int width, height; /* of the full picture */
    int components;    /* 1 or 3, in the file's order and colour space */
    lk_dc_plane planes[3];
} lk_dc_image;

/* One thread's tables and buffers. */
typedef struct lk_dc_reader lk_dc_reader;

lk_dc_reader *lk_dc_reader_new(void);
void lk_dc_reader_free(lk_dc_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_dc_reader, lk_dc_reader_free)

/* False for anything but a flawless sequential Huffman JPEG with 8-bit samples and one scan.
 * The planes are the reader's, and last until the next call. */
bool lk_dc_read(lk_dc_reader *reader, const uint8_t *bytes, size_t size, lk_dc_image *image);
