/* Walks the Huffman stream of a JPEG scan to find where its blocks start, without a branch.
 *
 * The code is a state machine. A state names a table; the stream's next bits pick a step from that
 * table; the step says how many bits to pass and which state follows. Each look-up waits for the
 * one before it, so several lanes walk different parts of the stream at once. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_JPEG_LANES = 8,
    LK_JPEG_BITS = 12, /* that index a table */
    LK_JPEG_TABLE = 1 << LK_JPEG_BITS,
    /* Steps to one load, whose 57 bits hold the longest DC and AC steps (23, 22) and a look-up. */
    LK_JPEG_ROUND = 3,
    LK_JPEG_STATES = 2728,
    LK_JPEG_STALLED = 0, /* the base of states that pass no bits and lead only to each other */
    LK_JPEG_GUIDE_BITS = 10
};

/* Here and in the machine each field is an array, so that one index addresses them all. */
typedef struct {
    uint8_t bits[LK_JPEG_TABLE];
    uint8_t advance[LK_JPEG_TABLE];
} lk_jpeg_table;

typedef struct {
    const lk_jpeg_table *tables[LK_JPEG_STATES];
    uint32_t bases[LK_JPEG_STATES]; /* the next state is base + advance */
    bool starts_block[LK_JPEG_STATES];
} lk_jpeg_machine;

typedef struct {
    uint32_t position; /* in bits */
    uint32_t state;
    uint32_t *starts; /* where the next block's position goes; written even while stalled */
} lk_jpeg_lane;

/* Windows up to `last` code the DC difference (window >> shift) + bias, modulo 2^16. */
typedef struct {
    uint64_t last;
    uint32_t shift, bias;
} lk_jpeg_range;

typedef struct {
    lk_jpeg_range ranges[32];               /* in ascending order */
    uint8_t guide[1 << LK_JPEG_GUIDE_BITS]; /* by a window's first bits, the first range to try */
} lk_jpeg_differences;

/* How one component's blocks lie in the stream and in its plane. */
typedef struct {
    const lk_jpeg_differences *code;
    size_t across, down; /* its blocks in an MCU */
    size_t mcu_blocks;   /* those of all components */
    size_t stride;
} lk_jpeg_layout;

/* Only the machine keeps a lane inside the stream: it must stall 8 bytes or more before the end. */
typedef struct {
    /* Takes LK_JPEG_ROUND * rounds steps in each of LK_JPEG_LANES lanes. */
    void (*together)(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane *lanes,
                     size_t rounds);
    /* Walks until `count` more starts are written. False if the lane stalls first. */
    bool (*alone)(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane lane,
                  size_t count);
    /* Writes a component's DC terms for `mcus` MCUs side by side, counting on from `term`, and
     * returns the last. `starts` is that of its first block. */
    int16_t (*terms)(const lk_jpeg_layout *layout, const uint8_t *stream, const uint32_t *starts,
                     size_t mcus, int16_t term, int16_t *terms);
    /* Each block's mean from its DC term. False if one is so far out of range that libjpeg would
     * wrap it instead of clamping it. */
    bool (*means)(const int16_t *terms, size_t count, int16_t quantum, uint8_t *means);
} lk_jpeg_walk_kernels;

LK_DECLARE_KERNELS(jpeg_walk)

static inline bool lk_jpeg_stalled(const lk_jpeg_machine *machine, const lk_jpeg_lane *lane)
{
    return machine->bases[lane->state] == LK_JPEG_STALLED;
}
