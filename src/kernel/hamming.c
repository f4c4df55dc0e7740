#include "kernel/hamming.h"

#include "base/inline.h"

LK_INLINE void count_differences(const uint64_t *query, const uint64_t *rows, size_t count,
                                 size_t words, float *out)
{
    for (size_t r = 0; r < count; r++, rows += words) {
        int differing = 0;
        for (size_t w = 0; w < words; w++)
            differing += __builtin_popcountll(query[w] ^ rows[w]);
        out[r] = (float)differing;
    }
}

/* The usual widths get a loop of their own, unrolled, with the query in registers. */
static void distances(const uint64_t *query, const uint64_t *rows, size_t count, size_t words,
                      float *out)
{
    if (words == 1)
        count_differences(query, rows, count, 1, out);
    else if (words == 4)
        count_differences(query, rows, count, 4, out);
    else if (words == 16)
        count_differences(query, rows, count, 16, out);
    else
        count_differences(query, rows, count, words, out);
}

LK_DEFINE_KERNELS(hamming) = {.distances = distances};
