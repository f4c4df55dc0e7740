/* A file's Huffman codes, compiled into a machine that walks from one block to the next. */
#pragma once

#include "kernel/jpeg_walk.h"
#include "media/jpeg_dc_header.h"

enum {
    LK_DC_PREFIX_BITS = LK_DC_LONGEST_CODE - LK_JPEG_BITS,
    LK_DC_FIRST_STATE = 1 /* before the first block of an MCU */
};

typedef struct {
    uint8_t length; /* of its code; 0 where there is none */
    uint8_t value;
} lk_dc_symbol;

/* Codes too long for one look-up all start with the same LK_DC_PREFIX_BITS bits. */
typedef struct {
    lk_dc_symbol short_codes[LK_JPEG_TABLE];
    lk_dc_symbol long_codes[LK_JPEG_TABLE]; /* by the bits after the prefix */
    int prefix;                             /* -1 without long codes */
} lk_dc_code;

/* Starts as zeros. A component's tables are kept while files repeat its codes. */
typedef struct {
    lk_jpeg_machine machine;
    size_t period; /* the blocks after which the machine repeats: a divisor of an MCU's */
    struct {
        bool built;
        lk_dc_huffman dc_source, ac_source;
        lk_dc_code dc;
    } components[LK_DC_COMPONENTS];
} lk_dc_tables;

bool lk_dc_compile(lk_dc_tables *tables, const lk_dc_header *header);

/* The difference coded by the first bits of a block that the machine has passed. */
static inline int32_t lk_dc_difference(const lk_dc_code *code, uint64_t window)
{
    lk_dc_symbol symbol = code->short_codes[window >> (64 - LK_JPEG_BITS)];
    if (!symbol.length)
        symbol = code->long_codes[window << LK_DC_PREFIX_BITS >> (64 - LK_JPEG_BITS)];
    window <<= symbol.length;
    /* A leading 0 marks a negative number, in ones' complement. */
    uint64_t negative = (window >> 63) - 1;
    uint64_t magnitude = (window ^ negative) >> 1 >> (63 - symbol.value);
    return (int32_t)((magnitude ^ negative) - negative);
}
