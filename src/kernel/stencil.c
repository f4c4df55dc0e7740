/* Sums of products of 16-bit numbers, which vector units multiply and add in one step. */
#include "kernel/stencil.h"

enum {
    ABREAST = 5 /* stencils that share one reading of a row */
};

static inline int32_t best_of(const int16_t *stencils, size_t count, const int8_t *row,
                              size_t width, int32_t most)
{
    int32_t sums[ABREAST] = {};
    for (size_t i = 0; i < width; i++)
        for (size_t s = 0; s < count; s++)
            sums[s] += stencils[s * width + i] * (int16_t)row[i];
    for (size_t s = 0; s < count; s++)
        most = sums[s] > most ? sums[s] : most;
    return most;
}

static void best(const int16_t *stencils, size_t count, lk_byte_rows rows, int32_t *out)
{
    for (size_t r = 0; r < rows.count; r++) {
        const int8_t *row = rows.first + r * rows.stride;
        int32_t most = INT32_MIN;
        size_t s = 0;
        for (; s + ABREAST <= count; s += ABREAST)
            most = best_of(stencils + s * rows.width, ABREAST, row, rows.width, most);
        for (; s < count; s++)
            most = best_of(stencils + s * rows.width, 1, row, rows.width, most);
        out[r] = most;
    }
}

static void gaps(const int16_t *centre, const int16_t *weights, lk_byte_rows rows, int32_t *out)
{
    for (size_t r = 0; r < rows.count; r++) {
        const int8_t *row = rows.first + r * rows.stride;
        int32_t sum = 0;
        for (size_t i = 0; i < rows.width; i++) {
            int16_t gap = (int16_t)(row[i] - centre[i]);
            sum += (int16_t)(weights[i] * gap) * gap;
        }
        out[r] = sum;
    }
}

LK_DEFINE_KERNELS(stencil) = {.best = best, .gaps = gaps};
