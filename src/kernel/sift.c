/* A descriptor is a histogram of gradients in 4 x 4 cells and 8 directions. A gradient is written
 * as a sum of the two directions beside it, which takes no angle: (x, y) with x ≥ y ≥ 0 is x - y of
 * east and y √2 of south-east. The histogram h becomes √(h / Σh), the RootSIFT of Arandjelović and
 * Zisserman, so that every descriptor has one length and the nearest has the greatest dot product.
 *
 * That length is under 256, so a dot product can be summed in 16 bits. The search lays a block of
 * queries side by side, four levels to a lane, and meets them with those four of each row. */
#include "kernel/sift.h"

#include "kernel/elementary.h"

/* MULTIPLY_BYTES gives, in each 16 bits, the sum of the products of their two bytes. Compilers do
 * not find that instruction for themselves. */
#if defined(__AVX512BW__)
#include <immintrin.h>
#define LANES 16
#define MULTIPLY_BYTES(a, b) _mm512_maddubs_epi16((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#define MULTIPLY_BYTES(a, b) _mm256_maddubs_epi16((__m256i)(a), (__m256i)(b))
#else
#define LANES 4
#define MULTIPLY_BYTES(a, b) (((a) & 0xFF) * ((b) & 0xFF) + ((a) >> 8) * ((b) >> 8))
#endif

enum {
    SIDE = LK_PATCH,
    CELLS = 4, /* each way */
    DIRECTIONS = 8,
    QUADS = LK_SIFT_SIZE / 4,
    BLOCK = 2 * LANES,
    ROWS = LANES == 16 ? 8 : 4,
};

/* How much a row or column counts in each cell: a tent about the cell, under a Gaussian about the
 * patch. The outermost have no gradient. */
static const float tents[CELLS][SIDE] = {
    {0, 0.49F, 0.78F, 0.64F, 0.42F, 0.16F},
    {0, 0, 0, 0.21F, 0.49F, 0.79F, 0.92F, 0.64F, 0.36F, 0.07F},
    {[6] = 0.07F, 0.36F, 0.64F, 0.92F, 0.79F, 0.49F, 0.21F},
    {[10] = 0.16F, 0.42F, 0.64F, 0.78F, 0.49F},
};

static inline void split_row(const float *restrict row, float parts[restrict DIRECTIONS][SIDE])
{
#pragma GCC unroll 1
    for (int i = 0; i < SIDE; i++) {
        float x = row[i + 1] - row[i - 1], y = row[i + SIDE] - row[i - SIDE];
        parts[0][i] = lk_larger(x - fabsf(y), 0);
        parts[1][i] = lk_larger(lk_smaller(x, y), 0) * (float)M_SQRT2;
        parts[2][i] = lk_larger(y - fabsf(x), 0);
        parts[3][i] = lk_larger(lk_smaller(-x, y), 0) * (float)M_SQRT2;
        parts[4][i] = lk_larger(-x - fabsf(y), 0);
        parts[5][i] = lk_larger(lk_smaller(-x, -y), 0) * (float)M_SQRT2;
        parts[6][i] = lk_larger(-y - fabsf(x), 0);
        parts[7][i] = lk_larger(lk_smaller(x, -y), 0) * (float)M_SQRT2;
    }
}

/* Sums `length` values of each of the inner rows into those of each cell. */
static inline void pool(const float *restrict rows, int length, float *restrict cells)
{
#pragma GCC unroll 4
    for (int cell = 0; cell < CELLS; cell++)
#pragma GCC unroll 1
        for (int i = 0; i < length; i++) {
            float sum = 0;
#pragma GCC unroll 16
            for (int row = 0; row < SIDE; row++)
                if (tents[cell][row] > 0)
                    sum += tents[cell][row] * rows[row * length + i];
            cells[cell * length + i] = sum;
        }
}

static void take_roots(const float *restrict bins, uint8_t *restrict levels)
{
    float sums[LK_LANES] = {}, total = 1e-3F;
    for (int i = 0; i < LK_SIFT_SIZE; i += LK_LANES)
#pragma GCC unroll 1
        for (int l = 0; l < LK_LANES; l++)
            sums[l] += bins[i + l];
    for (int l = 0; l < LK_LANES; l++)
        total += sums[l];
    float gain = LK_SIFT_LENGTH / sqrtf(total);
    for (int i = 0; i < LK_SIFT_SIZE; i++)
        levels[i] = (uint8_t)(int32_t)lk_smaller(gain * sqrtf(bins[i]) + 0.5F, INT8_MAX);
}

static void describe(const float *patch, lk_sift_vector *out)
{
    float parts[SIDE][DIRECTIONS][SIDE], bands[CELLS * DIRECTIONS][SIDE];
    float columns[SIDE][CELLS * DIRECTIONS], bins[LK_SIFT_SIZE];
    for (ptrdiff_t row = 1; row < SIDE - 1; row++)
        split_row(patch + row * SIDE, parts[row]);
    pool((float *)parts, DIRECTIONS * SIDE, (float *)bands);
    for (int x = 0; x < SIDE; x++)
        for (int band = 0; band < CELLS * DIRECTIONS; band++)
            columns[x][band] = bands[band][x];
    pool((float *)columns, CELLS * DIRECTIONS, bins);
    take_roots(bins, out->levels);
}

typedef uint32_t word __attribute__((may_alias));
typedef uint32_t words __attribute__((vector_size(4 * LANES), may_alias));
typedef uint16_t halves __attribute__((vector_size(4 * LANES), may_alias));

typedef struct {
    alignas(words) word quads[QUADS][BLOCK];
    word best[BLOCK], second[BLOCK];
} block;

static inline void multiply(const block *b, const lk_sift_vector *rows, words products[ROWS][2])
{
    halves sums[ROWS][2] = {};
#pragma GCC unroll 1
    for (size_t q = 0; q < QUADS; q++) {
        const halves *queries = (const halves *)b->quads[q];
#pragma GCC unroll 8
        for (size_t r = 0; r < ROWS; r++) {
            halves quad = (halves)((words){} + ((const word *)rows[r].levels)[q]);
            sums[r][0] += (halves)MULTIPLY_BYTES(quad, queries[0]);
            sums[r][1] += (halves)MULTIPLY_BYTES(quad, queries[1]);
        }
    }
#pragma GCC unroll 16
    for (size_t n = 0; n < 2 * (size_t)ROWS; n++) {
        words both = (words)sums[n / 2][n % 2];
        products[n / 2][n % 2] = (both + (both << 16)) & 0xFFFF0000;
    }
}

static void meet(block *b, const lk_sift_vector *rows, uint32_t first)
{
    words products[ROWS][2];
    multiply(b, rows, products);
#pragma GCC unroll 1
    for (size_t l = 0; l < BLOCK; l++) {
        uint32_t best = b->best[l], second = b->second[l];
#pragma GCC unroll 8
        for (uint32_t r = 0; r < ROWS; r++) {
            uint32_t found = ((const word *)products[r])[l] | (first + r);
            uint32_t loser = found < best ? found : best;
            best = found < best ? best : found;
            second = loser < second ? second : loser;
        }
        b->best[l] = best;
        b->second[l] = second;
    }
}

static void nearest(const lk_sift_vector *queries, size_t count, const lk_sift_vector *rows,
                    size_t row_count, lk_sift_nearest *out)
{
    size_t whole = row_count / ROWS * ROWS;
    lk_sift_vector rest[ROWS] = {};
    for (size_t r = whole; r < row_count; r++)
        rest[r - whole] = rows[r];
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t size = count - start < BLOCK ? count - start : BLOCK;
        block b = {};
        for (size_t l = 0; l < size; l++)
            for (size_t q = 0; q < QUADS; q++)
                b.quads[q][l] = ((const word *)queries[start + l].levels)[q];
        for (size_t r = 0; r < row_count; r += ROWS)
            meet(&b, r < whole ? rows + r : rest, r);
        for (size_t l = 0; l < size; l++)
            out[start + l] = (lk_sift_nearest){b.best[l] < LK_SIFT_ROWS ? 0 : b.best[l],
                                               b.second[l] < LK_SIFT_ROWS ? 0 : b.second[l]};
    }
}

LK_DEFINE_KERNELS(sift) = {.describe = describe, .nearest = nearest};
