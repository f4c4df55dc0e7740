/* An image as a weighted set of regions, in the manner of Princeton's CASS. A region has 14 values:
 * the mean, deviation and skew of each of three colour axes; the logarithms of its bounding box's
 * aspect and size; the share of that box which it fills; and its centroid. It weighs the square
 * root of its area, so that small things count for more than their pixels. */
#include "feature/methods.h"
#include "feature/region_bits.h"
#include "feature/segment.h"
#include "kernel/elementary.h"

/* What a unit of each value adds to the distance between regions, and where most values lie. */
static const struct {
    float scale, low, high;
} values[LK_PILE_VALUES] = {
    /* clang-format off */
    {1, 0, 100},     {2, 0, 25}, {0.25F, -20, 20}, /* L*: mean, deviation, skew */
    {1, -70, 70},    {2, 0, 30}, {0.25F, -30, 30}, /* a, toned */
    {1, -70, 70},    {2, 0, 30}, {0.25F, -30, 30}, /* b, toned */
    {6, -2.5F, 2.5F},                              /* ln aspect */
    {1.5F, -5, 0},                                 /* ln size */
    {12, 0.2F, 1},                                 /* density */
    {60, 0, 1},      {60, 0, 1},                   /* centroid */
    /* clang-format on */
};

typedef struct {
    double powers[3][3]; /* Σ c, Σ c² and Σ c³ over the pixels, for each axis */
    int cells, sum_x, sum_y;
    int left, top, right, bottom; /* in cells; the last two are past the end */
} tally;

/* Adds the cells from `left` up to `right` in row `y`. */
static void add_run(tally *t, const lk_colours *colours, int left, int right, int y)
{
    for (int axis = 0; axis < 3; axis++) {
        double sums[3][LK_CELL] = {};
        for (int x = left * LK_CELL; x < right * LK_CELL; x += LK_CELL)
            for (int row = 0; row < LK_CELL; row++)
                for (int i = 0; i < LK_CELL; i++) {
                    double c = colours->channel[axis][(y * LK_CELL + row) * LK_SIDE + x + i];
                    sums[0][i] += c;
                    sums[1][i] += c * c;
                    sums[2][i] += c * c * c;
                }
        for (int power = 0; power < 3; power++)
            for (int i = 0; i < LK_CELL; i++)
                t->powers[axis][power] += sums[power][i];
    }
    t->left = t->cells ? MIN(t->left, left) : left;
    t->top = t->cells ? t->top : y;
    t->right = MAX(t->right, right);
    t->bottom = y + 1;
    t->cells += right - left;
    t->sum_x += (right - left) * (left + right); /* twice each cell's centre */
    t->sum_y += (right - left) * (2 * y + 1);
}

static void tally_regions(const lk_segments *segments, const lk_colours *colours, tally *tallies)
{
    for (int y = 0; y < LK_GRID; y++) {
        const uint8_t *label = segments->label[y];
        for (int left = 0, right = 1; left < LK_GRID; right++)
            if (right == LK_GRID || label[right] != label[left]) {
                add_run(&tallies[label[left]], colours, left, right, y);
                left = right;
            }
    }
}

static void measure_region(const tally *t, float *out)
{
    double pixels = t->cells * LK_CELL * LK_CELL;
    for (int axis = 0; axis < 3; axis++) {
        const double *sum = t->powers[axis];
        double mean = sum[0] / pixels, variance = sum[1] / pixels - mean * mean;
        *out++ = (float)mean;
        *out++ = sqrtf(lk_larger((float)variance, 0));
        *out++ = lk_cube_root((float)(sum[2] / pixels - mean * (3 * variance + mean * mean)));
    }
    float width = t->right - t->left, height = t->bottom - t->top;
    *out++ = lk_log(width / height);
    *out++ = lk_log(width * height / (LK_GRID * LK_GRID));
    *out++ = t->cells / (width * height);
    *out++ = t->sum_x / (2.0F * LK_GRID * t->cells);
    *out = t->sum_y / (2.0F * LK_GRID * t->cells);
}

static uint8_t scaled(float value, int v)
{
    float level =
        LK_MIDDLE_VALUE + (value - (values[v].low + values[v].high) / 2) * values[v].scale;
    return (uint8_t)CLAMP(level + 0.5F, 0, UINT8_MAX);
}

/* The largest region takes up what rounding leaves over. */
static void weigh(const tally *tallies, int count, uint16_t *weights)
{
    float total = 0;
    for (int r = 0; r < count; r++)
        total += sqrtf(tallies[r].cells);
    weights[0] = LK_WHOLE_WEIGHT;
    for (int r = 1; r < count; r++) {
        weights[r] = (uint16_t)(LK_WHOLE_WEIGHT * sqrtf(tallies[r].cells) / total + 0.5F);
        weights[0] -= weights[r];
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    const lk_segments *segments = lk_canvas_segments(canvas);
    tally tallies[LK_PILES] = {};
    tally_regions(segments, lk_canvas_toned(canvas), tallies);

    lk_regions *regions = memset(out, 0, sizeof *regions);
    weigh(tallies, segments->count, regions->piles.weight);
    for (int r = 0; r < segments->count; r++) {
        float measures[LK_PILE_VALUES];
        measure_region(&tallies[r], measures);
        for (int v = 0; v < LK_PILE_VALUES; v++)
            regions->piles.value[v][r] = scaled(measures[v], v);
    }

    uint8_t spans[LK_PILE_VALUES];
    for (int v = 0; v < LK_PILE_VALUES; v++)
        spans[v] = scaled(values[v].high, v) - scaled(values[v].low, v);
    lk_add_region_bits(regions, spans);
    return sizeof *regions;
}

const lk_method lk_method_regions = {
    .choice = {"regions", "the colour, shape and place of its main areas"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_REGION_SET,
    .metric = "emd",
    .size = sizeof(lk_regions),
    .describe = describe,
};
