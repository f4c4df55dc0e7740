/* Finds the bit at which each block of a scan starts. */
#pragma once

#include "media/jpeg_dc_stream.h"
#include "media/jpeg_dc_tables.h"

/* A position for every block, in the order coded; they live in `buffer`. NULL unless each interval
 * is exactly its blocks and less than a byte of padding. */
const uint32_t *lk_dc_find_blocks(const lk_dc_header *header, const lk_dc_tables *tables,
                                  const lk_dc_stream *stream, lk_dc_buffer *buffer);
