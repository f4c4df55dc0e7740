/* A scan's coded bits, without the stuffing and markers that a file puts among them. */
#pragma once

#include "media/jpeg_dc_header.h"

/* Each restart interval is followed by this many bytes of ones. No code is all ones and no step is
 * this long, so a walk stalls there whatever it was reading. */
enum {
    LK_DC_FENCE = 8
};

/* Memory kept from one file to the next. Starts as zeros. */
typedef struct {
    void *data;
    size_t size;
} lk_dc_buffer;

/* Room for `size` bytes, whose contents are undefined; NULL if there is no memory. */
void *lk_dc_reserve(lk_dc_buffer *buffer, size_t size);

/* Positions in bits. */
typedef struct {
    uint32_t start, end;
} lk_dc_span;

typedef struct {
    uint8_t *bytes;
    lk_dc_span *intervals; /* as many as the header says */
} lk_dc_stream;

/* The stream lives in `buffer`. False unless the right restart markers and then the end of the
 * image follow, or if positions would not fit 31 bits. */
bool lk_dc_unstuff(const lk_dc_header *header, lk_dc_buffer *buffer, lk_dc_stream *stream);
