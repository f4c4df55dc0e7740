/* Sums run down the columns first, which vectorises without changing their order. */
#include "kernel/plane.h"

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
    float means[LK_LARGEST_PLANE] = {0}, squares[LK_LARGEST_PLANE] = {0};
    float cubes[LK_LARGEST_PLANE] = {0};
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

LK_DEFINE_KERNELS(plane) = {.moments = moments};
