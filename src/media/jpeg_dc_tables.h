/* A file's Huffman codes, compiled into a machine that walks from one block to the next. */
#pragma once

#include "kernel/jpeg_walk.h"
#include "media/jpeg_dc_header.h"

enum {
    LK_DC_FIRST_STATE = 1 /* before the first block of an MCU */
};

/* A component's two codes, and the tables built from them. */
typedef struct {
    lk_dc_huffman dc, ac;
    bool built;
    lk_jpeg_table dc_then_ac, several_ac, one_ac, long_dc, long_ac;
    lk_jpeg_differences differences;
} lk_dc_codes;

/* Starts as zeros. */
typedef struct {
    lk_jpeg_machine machine;
    size_t period; /* the blocks after which the machine repeats: a divisor of an MCU's */
    const lk_dc_codes *components[LK_DC_COMPONENTS];
    lk_dc_codes kept[LK_DC_COMPONENTS]; /* for the next file, since most use the same codes */
} lk_dc_tables;

bool lk_dc_compile(lk_dc_tables *tables, const lk_dc_header *header);
