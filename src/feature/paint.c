/* Where the colours lie, in opponent axes. The tints are the mean colours of a coarse grid. For the
 * pattern, each cell of a finer grid loses the picture's mean and then most of the mean around it.
 * Its length is cut to its square root, so that a painter's exaggerations count for little, and the
 * whole is scaled to unit length. */
#include "feature/paint.h"

#include "feature/methods.h"
#include "feature/planes.h"

#include <math.h>

enum {
    GRID = LK_PATTERN_GRID,
    CELLS = GRID * GRID,
    TINT_CELLS = LK_TINT_SIZE / 3,
    FINE = 2 * GRID,
    COVER = 3, /* the channel after the colours */
};

constexpr float surround_share = 0.8F;
constexpr float chroma_gain = 1.4F;
constexpr float least_length = 8; /* a fainter pattern is noise, and is not scaled up fully */

/* Colours multiplied by the share of the cell that is painted, then that share. */
typedef float dab[4];

typedef struct {
    dab at[FINE][FINE];
} wash;

static void add_dab(dab sum, const dab other, float times)
{
    for (int c = 0; c <= COVER; c++)
        sum[c] += times * other[c];
}

static float colour_of(const dab sum, int channel)
{
    return sum[COVER] > 0 ? sum[channel] / sum[COVER] : 0;
}

static void average_cell(const lk_image *image, const lk_image *opacity, int row, int column,
                         dab out)
{
    int top = row * image->height / FINE, bottom = MAX(top + 1, (row + 1) * image->height / FINE);
    int left = column * image->width / FINE;
    int right = MAX(left + 1, (column + 1) * image->width / FINE);
    int r = 0, g = 0, b = 0, painted = 0;
    for (int y = top; y < bottom; y++)
        for (int at = 3 * (y * image->width + left); at < 3 * (y * image->width + right); at += 3)
            if (!opacity || opacity->pixels[at] >= 128) {
                r += image->pixels[at];
                g += image->pixels[at + 1];
                b += image->pixels[at + 2];
                painted++;
            }
    float share = 1 / (float)((bottom - top) * (right - left)), scale = share * 100 / 255;
    out[COVER] = share * (float)painted;
    out[0] = scale * (float)(r + g + b) / 3 - 50 * out[COVER];
    out[1] = scale * (float)(r - g) * 0.8F;
    out[2] = scale * (float)(r + g - 2 * b) * 0.46F;
}

static void lay_wash(const lk_image *image, const lk_image *opacity, wash *out)
{
    for (int row = 0; row < FINE; row++)
        for (int column = 0; column < FINE; column++)
            average_cell(image, opacity, row, column, out->at[row][column]);
}

/* Averages the wash, moved by `dx` and `dy`, on a coarser grid. Its border repeats. */
static void coarsen(const wash *fine, int grid, int dx, int dy, dab *cells)
{
    int span = FINE / grid;
    memset(cells, 0, sizeof(dab) * grid * grid);
    for (int y = 0; y < FINE; y++)
        for (int x = 0; x < FINE; x++)
            add_dab(cells[y / span * grid + x / span],
                    fine->at[CLAMP(y + dy, 0, FINE - 1)][CLAMP(x + dx, 0, FINE - 1)],
                    1 / (float)(span * span));
}

/* Blurs the rows and makes columns of them, so twice is a whole blur. */
static void blur_and_turn(dab *cells, dab *out)
{
    static const float bell[] = {1, 0.88F, 0.61F, 0.32F, 0.14F};
    const int reach = G_N_ELEMENTS(bell) - 1;
    memset(out, 0, sizeof(dab[CELLS]));
    for (int y = 0; y < GRID; y++)
        for (int x = 0; x < GRID; x++)
            for (int d = -reach; d <= reach; d++)
                add_dab(out[x * GRID + y], cells[y * GRID + CLAMP(x + d, 0, GRID - 1)],
                        bell[abs(d)]);
}

/* Writes one cell of the pattern, and returns its squared length. */
static float contrast(const dab cell, const dab around, const dab whole, float out[3])
{
    float square = 0;
    for (int c = 0; c < 3; c++) {
        out[c] = colour_of(cell, c) - surround_share * colour_of(around, c) -
                 (1 - surround_share) * colour_of(whole, c);
        out[c] *= c ? chroma_gain : 1;
        square += out[c] * out[c];
    }
    float scale = cell[COVER] / sqrtf(sqrtf(square + 1));
    for (int c = 0; c < 3; c++)
        out[c] *= scale;
    return square * scale * scale;
}

static void find_pattern(const wash *fine, int dx, int dy, float pattern[LK_PATTERN_SIZE])
{
    dab cells[CELLS], turned[CELLS], around[CELLS], whole = {};
    coarsen(fine, GRID, dx, dy, cells);
    blur_and_turn(cells, turned);
    blur_and_turn(turned, around);
    for (int cell = 0; cell < CELLS; cell++)
        add_dab(whole, cells[cell], 1);
    float square = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        square += contrast(cells[cell], around[cell], whole, pattern + 3 * cell);
    float scale = 1 / MAX(sqrtf(square), least_length);
    for (int i = 0; i < LK_PATTERN_SIZE; i++)
        pattern[i] *= scale;
}

/* What shows through in a half-painted cell may be anything, so its tint says little. */
static void weigh_tints(const wash *fine, lk_painting *painting)
{
    dab cells[TINT_CELLS];
    coarsen(fine, LK_TINT_GRID, 0, 0, cells);
    float fullest = 0;
    for (int cell = 0; cell < TINT_CELLS; cell++) {
        fullest = MAX(fullest, cells[cell][COVER]);
        painting->painted += cells[cell][COVER] / TINT_CELLS;
    }
    for (int i = 0; fullest > 0 && i < LK_TINT_SIZE; i++) {
        float cover = cells[i / 3][COVER] / fullest;
        painting->tints[i] = (int16_t)lrintf(colour_of(cells[i / 3], i % 3));
        painting->weights[i] = (int16_t)lrintf(cover * cover * LK_FULL_WEIGHT);
        painting->total_weight += (float)painting->weights[i];
    }
}

bool lk_read_painting(const lk_image *image, const lk_image *opacity, lk_painting *painting)
{
    wash fine;
    lay_wash(image, opacity, &fine);
    *painting = (lk_painting){};
    for (int pose = 0, side = 2 * LK_DRIFT + 1; pose < LK_POSES; pose++) {
        float pattern[LK_PATTERN_SIZE];
        find_pattern(&fine, pose % side - LK_DRIFT, pose / side - LK_DRIFT, pattern);
        for (int i = 0; i < LK_PATTERN_SIZE; i++)
            painting->patterns[pose][i] = (int16_t)lrintf(pattern[i] * LK_STEPS);
    }
    weigh_tints(&fine, painting);
    return painting->painted > 0;
}

static size_t describe(lk_canvas *canvas, void *out)
{
    lk_colour_layout *layout = out;
    wash fine;
    lay_wash(&(lk_image){LK_SIDE, LK_SIDE, (uint8_t *)lk_canvas_rgb(canvas)}, nullptr, &fine);
    find_pattern(&fine, 0, 0, layout->pattern);
    dab cells[TINT_CELLS];
    coarsen(&fine, LK_TINT_GRID, 0, 0, cells);
    for (int i = 0; i < LK_TINT_SIZE; i++)
        layout->tints[i] = colour_of(cells[i / 3], i % 3) / LK_STEPS;
    return sizeof *layout;
}

const lk_method lk_method_paint = {
    .choice = {"paint", "where the colours lie, as a rough painting would show it"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l2",
    .size = sizeof(lk_colour_layout),
    .describe = describe,
};
