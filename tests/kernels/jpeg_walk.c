#include "check.h"

#include "kernel/jpeg_walk.h"

#include <math.h>
#include <string.h>

enum {
    STATES = 9,
    ROUNDS = 100,
    STEPS = ROUNDS * LK_JPEG_ROUND,
    LONGEST_STEP = 22,
    SPREAD = 1000, /* of the bits at which lanes start */
    BYTES = (SPREAD + STEPS * LONGEST_STEP) / 8 + 16
};

static uint8_t stream[BYTES];
static lk_jpeg_machine machine;

static uint64_t bits_at(uint32_t position, int count)
{
    uint64_t value = 0;
    for (uint32_t at = position; at < position + (uint32_t)count; at++)
        value = value << 1 | (stream[at / 8] >> (7 - at % 8) & 1);
    return value;
}

/* A machine that never stalls. */
static void invent_machine(void)
{
    static lk_jpeg_table tables[3];
    for (int t = 0; t < 3; t++)
        for (int n = 0; n < LK_JPEG_TABLE; n++) {
            tables[t].bits[n] = (uint8_t)(1 + random_below(LONGEST_STEP));
            tables[t].advance[n] = (uint8_t)random_below(STATES / 2);
        }
    for (int state = 0; state < STATES; state++) {
        machine.tables[state] = &tables[state % 3];
        machine.bases[state] = 1 + random_below(STATES / 2);
        machine.starts_block[state] = state % 2;
    }
}

static lk_jpeg_lane walk_slowly(lk_jpeg_lane lane)
{
    for (int step = 0; step < STEPS; step++) {
        const lk_jpeg_table *table = machine.tables[lane.state];
        uint64_t index = bits_at(lane.position, LK_JPEG_BITS);
        if (machine.starts_block[lane.state])
            *lane.starts++ = lane.position;
        lane.position += table->bits[index];
        lane.state = machine.bases[lane.state] + table->advance[index];
    }
    return lane;
}

static void check_walks(const lk_jpeg_walk_kernels *k)
{
    uint32_t origins[LK_JPEG_LANES], ours[LK_JPEG_LANES][STEPS], lone[STEPS], wanted[STEPS];
    lk_jpeg_lane lanes[LK_JPEG_LANES];
    for (int n = 0; n < LK_JPEG_LANES; n++) {
        origins[n] = random_below(SPREAD);
        lanes[n] = (lk_jpeg_lane){origins[n], 1, ours[n]};
    }
    k->together(&machine, stream, lanes, ROUNDS);
    for (int n = 0; n < LK_JPEG_LANES; n++) {
        lk_jpeg_lane end = walk_slowly((lk_jpeg_lane){origins[n], 1, wanted});
        size_t count = (size_t)(end.starts - wanted);
        expect(lanes[n].position == end.position && lanes[n].state == end.state);
        expect(lanes[n].starts == ours[n] + count);
        expect(memcmp(ours[n], wanted, count * sizeof *wanted) == 0);
        expect(k->alone(&machine, stream, (lk_jpeg_lane){origins[n], 1, lone}, count));
        expect(memcmp(lone, wanted, count * sizeof *wanted) == 0);
    }
    machine.bases[0] = LK_JPEG_STALLED;
    expect(!k->alone(&machine, stream, (lk_jpeg_lane){0, 0, lone}, 1));
}

/* The code is 0 and then a difference in 6 bits, or 1 and then 3 bits of a difference plus 8. */
static void check_terms(const lk_jpeg_walk_kernels *k, size_t across, size_t down)
{
    enum {
        MCUS = 11,
        MCU_BLOCKS = 10,
        STRIDE = 3 * MCUS
    };
    static const lk_jpeg_differences code = {
        .ranges = {{UINT64_MAX / 2, 64 - 7, 0}, {UINT64_MAX, 64 - 4, -16U}}};
    uint32_t starts[MCUS * MCU_BLOCKS];
    for (int n = 0; n < MCUS * MCU_BLOCKS; n++)
        starts[n] = random_below(SPREAD);
    int16_t terms[3 * STRIDE];
    lk_jpeg_layout layout = {&code, across, down, MCU_BLOCKS, STRIDE};
    int term = -700, last = k->terms(&layout, stream, starts, MCUS, (int16_t)term, terms);
    for (size_t mcu = 0; mcu < MCUS; mcu++)
        for (size_t n = 0; n < across * down; n++) {
            uint32_t at = starts[mcu * MCU_BLOCKS + n];
            term += bits_at(at, 1) ? (int)bits_at(at + 1, 3) - 8 : (int)bits_at(at + 1, 6);
            expect(terms[n / across * STRIDE + mcu * across + n % across] == term);
        }
    expect(last == term);
}

static void check_means(const lk_jpeg_walk_kernels *k, uint32_t count)
{
    int16_t terms[STEPS], quantum = (int16_t)(1 + random_below(16));
    uint8_t means[STEPS];
    for (size_t n = 0; n < count; n++)
        terms[n] = (int16_t)(((int)random_below(8000) - 4000) / quantum);
    expect(k->means(terms, count, quantum, means));
    for (size_t n = 0; n < count; n++)
        expect(means[n] == fmin(fmax(floor(terms[n] * quantum / 8.0 + 128.5), 0), 255));
    terms[random_below(count)] = count % 2 ? 4092 : -4101;
    expect(!k->means(terms, count, quantum, means));
}

void check_jpeg_walk(int isa)
{
    const lk_jpeg_walk_kernels *k = lk_jpeg_walk_for(isa);
    random_bytes(stream, sizeof stream);
    invent_machine();
    check_walks(k);
    for (size_t n = 0; n < 9; n++)
        check_terms(k, 1 + n % 3, 1 + n / 3);
    for (uint32_t count = 1; count < STEPS; count += 7)
        check_means(k, count);
}
