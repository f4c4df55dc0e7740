/* Sums run down the columns first, which vectorises without changing their order. */
#include "kernel/plane.h"

#include "kernel/border.h"
#include "kernel/elementary.h"

static float cell_mean(const float *columns, size_t left, size_t right, size_t rows)
{
    float total = 0;
    for (size_t x = left; x < right; x++)
        total += columns[x];
    return total / (float)(rows * (right - left));
}

static void band_moments(const float *band, size_t side, size_t rows, size_t cells, lk_moments *out)
{
    float means[LK_LARGEST_PLANE] = {}, squares[LK_LARGEST_PLANE] = {};
    float cubes[LK_LARGEST_PLANE] = {};
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < side; x++)
            means[x] += band[y * side + x];
    for (size_t cell = 0; cell < cells; cell++) {
        size_t left = cell * side / cells, right = (cell + 1) * side / cells;
        out[cell].mean = cell_mean(means, left, right, rows);
        for (size_t x = left; x < right; x++)
            means[x] = out[cell].mean;
    }
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < side; x++) {
            float gap = band[y * side + x] - means[x];
            squares[x] += gap * gap;
            cubes[x] += gap * gap * gap;
        }
    for (size_t cell = 0; cell < cells; cell++) {
        size_t left = cell * side / cells, right = (cell + 1) * side / cells;
        out[cell].deviation = sqrtf(cell_mean(squares, left, right, rows));
        out[cell].skew = lk_cube_root(cell_mean(cubes, left, right, rows));
    }
}

static void moments(const float *plane, size_t side, size_t cells, lk_moments *out)
{
    for (size_t band = 0; band < cells; band++) {
        size_t top = band * side / cells, bottom = (band + 1) * side / cells;
        band_moments(plane + top * side, side, bottom - top, cells, out + band * cells);
    }
}

static void weigh_rows(const float *const rows[LK_TAPS], const float taps[LK_TAPS], size_t side,
                       float *restrict out)
{
    for (size_t x = 0; x < side; x++) {
        float sum = taps[0] * rows[0][x];
        for (int t = 1; t < LK_TAPS; t++)
            sum += taps[t] * rows[t][x];
        out[x] = sum;
    }
}

static void filter(const float *plane, size_t side, const float across[LK_TAPS],
                   const float down[LK_TAPS], float *out)
{
    const float *rows[LK_TAPS];
    for (size_t y = 0; y < side; y++) {
        for (int t = 0; t < LK_TAPS; t++)
            rows[t] = lk_row_near(plane, side, y, t - LK_REACH);
        weigh_rows(rows, down, side, out + y * side);
    }
    lk_padded_row padded;
    for (size_t y = 0; y < side; y++) {
        const float *row = lk_pad_row(out + y * side, side, &padded);
        for (int t = 0; t < LK_TAPS; t++)
            rows[t] = row + t - LK_REACH;
        weigh_rows(rows, across, side, out + y * side);
    }
}

static void halve(const float *restrict plane, size_t side, float *restrict out)
{
    for (size_t y = 0; y < side / 2; y++) {
        const float *upper = plane + 2 * y * side, *lower = upper + side;
        for (size_t x = 0; x < side / 2; x++)
            *out++ = (upper[2 * x] + lower[2 * x] + (upper[2 * x + 1] + lower[2 * x + 1])) / 4;
    }
}

LK_DEFINE_KERNELS(plane) = {.moments = moments, .filter = filter, .halve = halve};
