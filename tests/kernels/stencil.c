#include "check.h"

#include "kernel/stencil.h"

enum {
    ROWS = 3,
    STENCILS = 12,
    WIDEST = 150,
};

static void check_row(const int16_t *stencils, size_t count, const int8_t *row, size_t width,
                      int32_t best, int32_t gaps)
{
    int64_t most = INT64_MIN, squares = 0;
    for (size_t s = 0; s < count; s++) {
        int64_t sum = 0;
        for (size_t i = 0; i < width; i++)
            sum += (int64_t)stencils[s * width + i] * row[i];
        most = sum > most ? sum : most;
    }
    for (size_t i = 0; i < width; i++)
        squares += (int64_t)stencils[WIDEST + i] * (row[i] - stencils[i]) * (row[i] - stencils[i]);
    expect(best == most);
    expect(gaps == squares);
}

void check_stencil(int isa)
{
    for (size_t width = 1; width <= WIDEST; width++) {
        int8_t bytes[ROWS * WIDEST];
        int16_t stencils[STENCILS * WIDEST];
        random_bytes(bytes, sizeof bytes);
        random_bytes(stencils, sizeof stencils);
        for (size_t i = 0; i < sizeof stencils / sizeof *stencils; i++)
            stencils[i] %= 128;
        size_t count = 1 + width % STENCILS;
        lk_byte_rows rows = {bytes, ROWS, width, WIDEST};
        int32_t best[ROWS], gaps[ROWS];
        lk_stencil_for(isa)->best(stencils, count, rows, best);
        lk_stencil_for(isa)->gaps(stencils, stencils + WIDEST, rows, gaps);
        for (size_t r = 0; r < ROWS; r++)
            check_row(stencils, count, bytes + r * WIDEST, width, best[r], gaps[r]);
    }
}
