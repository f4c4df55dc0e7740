#include "kernel/jpeg_walk.h"

/* Returns what is left of the window. The position is always stored, and kept only at a mark. */
static inline uint64_t take_step(const lk_jpeg_machine *machine, lk_jpeg_lane *lane,
                                 uint64_t window)
{
    const lk_jpeg_state *state = &machine->states[lane->state];
    const lk_jpeg_step *step = &machine->steps[state->table + (window >> (64 - LK_JPEG_BITS))];
    uint32_t bits = step->bits, position = lane->position, *starts = lane->starts;
    lane->state = state->base + step->advance;
    lane->starts += state->marks;
    lane->position += bits;
    *starts = position;
    return window << bits;
}

static void together(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane *lanes,
                     size_t rounds)
{
    lk_jpeg_lane held[LK_JPEG_LANES]; /* a copy that no store of a start can alias */
    memcpy(held, lanes, sizeof held);
    while (rounds--) {
#pragma GCC unroll 8
        for (int n = 0; n < LK_JPEG_LANES; n++) {
            uint64_t window = lk_jpeg_window(stream, held[n].position);
#pragma GCC unroll 8
            for (int step = 0; step < LK_JPEG_ROUND; step++)
                window = take_step(machine, &held[n], window);
        }
    }
    memcpy(lanes, held, sizeof held);
}

static bool alone(const lk_jpeg_machine *machine, const uint8_t *stream, lk_jpeg_lane lane,
                  size_t count)
{
    const uint32_t *full = lane.starts + count;
    while (lane.starts < full && !lk_jpeg_stalled(machine, &lane))
        take_step(machine, &lane, lk_jpeg_window(stream, lane.position));
    return lane.starts == full;
}

LK_DEFINE_KERNELS(jpeg_walk) = {.together = together, .alone = alone};
