/* Walks a variable-length code to find where its blocks start, without a branch.
 *
 * The code is a state machine. A state names a table; the stream's next bits pick a step from that
 * table; the step says how many bits to pass and which state follows. Each look-up waits for the
 * one before it, so several lanes walk different parts of the stream at once. */
#pragma once

#include "kernel/isa.h"

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    LK_JPEG_LANES = 6,
    LK_JPEG_BITS = 11, /* that index a table */
    LK_JPEG_TABLE = 1 << LK_JPEG_BITS,
    LK_JPEG_ROUND = 3, /* steps to one load: all but the last pass 57 - LK_JPEG_BITS bits at most */
    LK_JPEG_STALLED = 0 /* this state and the table at this offset are all zeros */
};

typedef struct {
    uint8_t bits;
    uint8_t advance;
} lk_jpeg_step;

typedef struct {
    uint32_t table; /* an offset into the machine's steps */
    uint16_t base;  /* the next state is base + advance */
    uint16_t marks; /* 1 where a block starts, else 0 */
} lk_jpeg_state;

typedef struct {
    lk_jpeg_state states[3072];
    lk_jpeg_step steps[16 * LK_JPEG_TABLE];
} lk_jpeg_machine;

typedef struct {
    uint32_t position; /* in bits */
    uint32_t state;
    uint32_t *starts; /* where the next block's position goes; written even while stalled */
} lk_jpeg_lane;

/* Only the machine keeps a lane inside the stream: it must stall 8 bytes or more before the end. */
typedef struct {
    /* Takes LK_JPEG_ROUND * rounds steps in each of LK_JPEG_LANES lanes. */
    void (*together)(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane *lanes,
                     size_t rounds);
    /* Walks until `count` more starts are written. False if the lane stalls first. */
    bool (*alone)(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane lane,
                  size_t count);
} lk_jpeg_walk_kernels;

LK_DECLARE_KERNELS(jpeg_walk)

/* At least 57 bits from `position` on, the first in the highest place. */
static inline uint64_t lk_jpeg_window(const uint8_t *stream, uint32_t position)
{
    uint64_t word;
    memcpy(&word, stream + position / 8, sizeof word);
    return be64toh(word) << position % 8;
}

static inline bool lk_jpeg_stalled(const lk_jpeg_machine *machine, const lk_jpeg_lane *lane)
{
    return machine->states[lane->state].table == LK_JPEG_STALLED;
}
