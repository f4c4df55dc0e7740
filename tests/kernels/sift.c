#include "check.h"

#include "kernel/sift.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 70, /* past two blocks of queries */
    DIRECTIONS = 8,
};

static uint32_t dot(const lk_sift_vector *a, const lk_sift_vector *b)
{
    uint32_t sum = 0;
    for (int i = 0; i < LK_SIFT_SIZE; i++)
        sum += (uint32_t)a->levels[i] * b->levels[i];
    return sum;
}

static void describe_noise(const lk_sift_kernels *k, lk_sift_vector *out)
{
    float patch[LK_PATCH_AREA];
    random_floats(patch, LK_PATCH_AREA, 0, 255);
    lk_sift_vector plain;
    k->describe(patch, out);
    lk_sift_for(0)->describe(patch, &plain);
    expect(memcmp(out->levels, plain.levels, LK_SIFT_SIZE) == 0);
    expect(fabs(sqrt(dot(out, out)) - LK_SIFT_LENGTH) < 2);
}

/* A slope along one of the directions fills that direction's bin of every cell, and no other. */
static void check_slope(const lk_sift_kernels *k, int direction)
{
    long across = lround(cos(M_PI_4 * direction)), down = lround(sin(M_PI_4 * direction));
    float patch[LK_PATCH_AREA];
    for (int y = 0; y < LK_PATCH; y++)
        for (int x = 0; x < LK_PATCH; x++)
            patch[y * LK_PATCH + x] = (float)(x * across + y * down);
    lk_sift_vector sift;
    k->describe(patch, &sift);
    for (int i = 0; i < LK_SIFT_SIZE; i++)
        expect((sift.levels[i] > 0) == (i % DIRECTIONS == direction));
}

static void check_nearest(const lk_sift_kernels *k, const lk_sift_vector *all, size_t count,
                          size_t row_count)
{
    lk_sift_nearest found[MOST];
    const lk_sift_vector *rows = all + MOST - row_count;
    k->nearest(all, count, rows, row_count, found);
    for (size_t n = 0; n < count; n++) {
        uint32_t best = 0, second = 0;
        for (uint32_t row = 0; row < row_count; row++) {
            uint32_t product = dot(&all[n], &rows[row]);
            uint32_t rank = product ? product * LK_SIFT_ROWS + row : 0;
            second = rank > best ? best : rank > second ? rank : second;
            best = rank > best ? rank : best;
        }
        expect(found[n].best == best && found[n].second == second);
    }
}

void check_sift(int isa)
{
    const lk_sift_kernels *k = lk_sift_for(isa);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        check_slope(k, direction);
    lk_sift_vector all[MOST];
    for (int n = 1; n < MOST; n++)
        describe_noise(k, &all[n]);
    k->describe((float[LK_PATCH_AREA]){}, all);
    expect(dot(all, all) == 0);
    for (size_t n = 0; n <= MOST; n++)
        check_nearest(k, all, MOST - n / 2, n);
}
