#include "check.h"

#include "kernel/hamming.h"

enum {
    ROWS = 5,
    WIDEST = 20
};

void check_hamming(int isa)
{
    for (size_t words = 1; words <= WIDEST; words++) {
        uint64_t query[WIDEST], rows[ROWS * WIDEST];
        float ours[ROWS];
        random_bytes(query, sizeof query);
        random_bytes(rows, sizeof rows);
        lk_hamming_for(isa)->distances(query, rows, ROWS, words, ours);
        for (size_t r = 0; r < ROWS; r++) {
            int differing = 0;
            for (size_t bit = 0; bit < 64 * words; bit++)
                differing += (int)((query[bit / 64] ^ rows[r * words + bit / 64]) >> bit % 64 & 1);
            expect(ours[r] == (float)differing);
        }
    }
}
