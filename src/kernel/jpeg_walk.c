#include "kernel/jpeg_walk.h"

#include <endian.h>
#include <string.h>

enum {
    MID_GREY = 128,
    MEAN_RANGE = 512 /* either side of mid grey */
};

/* At least 57 bits from `position` on, the first in the highest place. */
static inline uint64_t window_at(const uint8_t *stream, uint32_t position)
{
    uint64_t word;
    memcpy(&word, stream + position / 8, sizeof word);
    return be64toh(word) << position % 8;
}

/* Returns what is left of the window. The position is always stored, but the next step overwrites
 * it unless a block starts there. */
static inline uint64_t take_step(const lk_jpeg_machine *machine, lk_jpeg_lane *lane,
                                 uint64_t window)
{
    const lk_jpeg_table *table = machine->tables[lane->state];
    size_t index = window >> (64 - LK_JPEG_BITS);
    uint32_t bits = table->bits[index], position = lane->position, *starts = lane->starts;
    lane->starts += machine->starts_block[lane->state];
    lane->state = machine->bases[lane->state] + table->advance[index];
    lane->position += bits;
    *starts = position;
    return window << bits;
}

/* The lanes stay in memory, and the processor overlaps their turns. Unrolled, they would compete
 * for registers. */
static void together(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane *lanes,
                     size_t rounds)
{
    for (; rounds; rounds--) {
#pragma GCC unroll 1
        for (int n = 0; n < LK_JPEG_LANES; n++) {
            lk_jpeg_lane lane = lanes[n];
            uint64_t window = window_at(stream, lane.position);
            for (int step = 0; step < LK_JPEG_ROUND; step++)
                window = take_step(machine, &lane, window);
            lanes[n] = lane;
        }
    }
}

static bool alone(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane lane,
                  size_t count)
{
    const uint32_t *full = lane.starts + count;
    while (lane.starts < full && !lk_jpeg_stalled(machine, &lane))
        take_step(machine, &lane, window_at(stream, lane.position));
    return lane.starts == full;
}

static inline uint32_t difference(const lk_jpeg_differences *code, uint64_t window)
{
    const lk_jpeg_range *range = &code->ranges[code->guide[window >> (64 - LK_JPEG_GUIDE_BITS)]];
    while (__builtin_expect(window > range->last, false))
        range++;
    return (uint32_t)(window >> range->shift) + range->bias;
}

static inline int16_t sum_differences(lk_jpeg_layout layout, size_t across, size_t down,
                                      const uint8_t *stream, const uint32_t *starts, size_t mcus,
                                      uint32_t term, int16_t *out)
{
    for (size_t mcu = 0; mcu < mcus; mcu++)
        for (size_t y = 0; y < down; y++)
            for (size_t x = 0; x < across; x++) {
                uint32_t start = starts[mcu * layout.mcu_blocks + y * across + x];
                term += difference(layout.code, window_at(stream, start));
                out[y * layout.stride + mcu * across + x] = (int16_t)term;
            }
    return (int16_t)term;
}

/* The usual samplings are spelt out, so that their loops unroll. */
static int16_t terms(const lk_jpeg_layout *layout, const uint8_t *stream, const uint32_t *starts,
                     size_t mcus, int16_t term, int16_t *out)
{
    size_t across = layout->across, down = layout->down;
    if (across == 1 && down == 1)
        return sum_differences(*layout, 1, 1, stream, starts, mcus, term, out);
    if (across == 2 && down == 1)
        return sum_differences(*layout, 2, 1, stream, starts, mcus, term, out);
    if (across == 2 && down == 2)
        return sum_differences(*layout, 2, 2, stream, starts, mcus, term, out);
    return sum_differences(*layout, across, down, stream, starts, mcus, term, out);
}

static bool means(const int16_t *restrict in, size_t count, int16_t quantum, uint8_t *restrict out)
{
    uint32_t seen = 0;
    for (size_t n = 0; n < count; n++) {
        int32_t offset = (in[n] * quantum + 4) >> 3, mean = MID_GREY + offset;
        seen |= (uint32_t)(offset + MEAN_RANGE);
        mean = mean < 0 ? 0 : mean;
        out[n] = (uint8_t)(mean > UINT8_MAX ? UINT8_MAX : mean);
    }
    return seen < 2 * MEAN_RANGE;
}

LK_DEFINE_KERNELS(jpeg_walk) = {
    .together = together,
    .alone = alone,
    .terms = terms,
    .means = means,
};
