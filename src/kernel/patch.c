/* A patch's direction is the mode of its gradients g. The pull along a unit vector d is
 *
 *     sum of w g max(0, cos(g, d))^16,    w = (1 - r^2)^2 at r half-sides from the centre.
 *
 * The best of a ring of trial vectors is turned towards its own pull a few times (mean shift). */
#include "kernel/patch.h"

#include "kernel/elementary.h"

enum {
    SIDE = LK_PATCH,
    INNER = LK_PATCH_AREA - 2 * SIDE, /* all but the first row and the last */
    TURN = 4 * SIDE,                  /* steps in a whole turn */
    TRIALS = 16,
    SHIFTS = 2,
};

static inline float cosine(int steps)
{
    static const float quarter[TURN / 4 + 1] = {
        1,          0.9951847F, 0.9807853F, 0.9569403F, 0.9238795F, 0.8819213F,
        0.8314696F, 0.7730105F, 0.7071068F, 0.6343933F, 0.5555702F, 0.4713967F,
        0.3826834F, 0.2902847F, 0.1950903F, 0.0980171F, 0};
    int half = steps % TURN > TURN / 2 ? TURN - steps % TURN : steps % TURN;
    return half > TURN / 4 ? -quarter[TURN / 2 - half] : quarter[half];
}

typedef struct {
    float x[INNER], y[INNER]; /* of unit length */
    float weight[INNER];
} gradients;

typedef struct {
    float x, y;
} vector;

static void find_gradients(const float *restrict patch, gradients *restrict g)
{
    const float middle = (SIDE - 1) / 2.0F;
    for (int i = 0; i < INNER; i++) {
        int row = i / SIDE + 1, column = i % SIDE;
        float x = patch[SIDE + i + 1] - patch[SIDE + i - 1], y = patch[2 * SIDE + i] - patch[i];
        float across = (float)column - middle, down = (float)row - middle;
        float window = lk_larger(1 - (across * across + down * down) / (middle * middle), 0);
        float length = sqrtf(x * x + y * y + FLT_MIN);
        g->x[i] = x / length;
        g->y[i] = y / length;
        g->weight[i] = length * window * window;
    }
}

static inline float total(float *lanes)
{
    for (int i = 0; i < SIDE / 2; i++)
        lanes[i] += lanes[i + SIDE / 2];
    for (int i = 0; i < SIDE / 4; i++)
        lanes[i] += lanes[i + SIDE / 4];
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

static vector pull(const gradients *g, vector along)
{
    float x[SIDE] = {}, y[SIDE] = {};
    for (size_t row = 0; row < INNER; row += SIDE)
#pragma GCC unroll 1
        for (size_t i = 0; i < SIDE; i++) {
            float share = lk_larger(g->x[row + i] * along.x + g->y[row + i] * along.y, 0.0625F);
            for (int squaring = 0; squaring < 4; squaring++)
                share *= share;
            share *= g->weight[row + i];
            x[i] += share * g->x[row + i];
            y[i] += share * g->y[row + i];
        }
    return (vector){total(x), total(y)};
}

static float squared(vector v)
{
    return v.x * v.x + v.y * v.y;
}

static vector unit_of(vector v)
{
    float length = sqrtf(squared(v));
    return length > 1e-9F ? (vector){v.x / length, v.y / length} : (vector){1, 0};
}

static void direction(const float *patch, float unit[2])
{
    gradients g;
    find_gradients(patch, &g);
    vector best = {0, 0};
    for (int steps = 0; steps < TURN; steps += TURN / TRIALS) {
        vector trial = pull(&g, (vector){cosine(steps), cosine(steps + 3 * TURN / 4)});
        best = squared(trial) > squared(best) ? trial : best;
    }
    for (int shift = 0; shift < SHIFTS; shift++)
        best = pull(&g, unit_of(best));
    best = unit_of(best);
    unit[0] = best.x;
    unit[1] = best.y;
}

/* Transforms the columns and transposes, so that twice is the whole transform. */
static void transform_columns(const float *restrict in, float *restrict out)
{
    float waves[SIDE][SIDE] = {};
#pragma GCC unroll 16
    for (int wave = 0; wave < SIDE; wave++)
#pragma GCC unroll 16
        for (int y = 0; y < SIDE; y++)
#pragma GCC unroll 1
            for (int x = 0; x < SIDE; x++)
                waves[wave][x] += cosine((2 * y + 1) * wave) * in[y * SIDE + x];
    for (int x = 0; x < SIDE; x++)
        for (int wave = 0; wave < SIDE; wave++)
            out[x * SIDE + wave] = waves[wave][x];
}

static void spectrum(const float *patch, float *terms)
{
    float half_done[LK_PATCH_AREA];
    transform_columns(patch, half_done);
    transform_columns(half_done, terms);
}

/* Leaves the patch with a mean of zero, and returns the mean that it had. */
static inline float centre(float *patch)
{
    float sums[SIDE] = {};
    for (size_t row = 0; row < LK_PATCH_AREA; row += SIDE)
#pragma GCC unroll 1
        for (size_t i = 0; i < SIDE; i++)
            sums[i] += patch[row + i];
    float mean = total(sums) / LK_PATCH_AREA;
    for (size_t i = 0; i < LK_PATCH_AREA; i++)
        patch[i] -= mean;
    return mean;
}

static inline float mean_product(const float *p, const float *q)
{
    float sums[SIDE] = {};
    for (size_t row = 0; row < LK_PATCH_AREA; row += SIDE)
#pragma GCC unroll 1
        for (size_t i = 0; i < SIDE; i++)
            sums[i] += p[row + i] * q[row + i];
    return total(sums) / LK_PATCH_AREA;
}

static void covary(const float *first, const float *second, ptrdiff_t stride, lk_covariances *out)
{
    float a[LK_PATCH_AREA], b[LK_PATCH_AREA], x[LK_PATCH_AREA], y[LK_PATCH_AREA];
    for (ptrdiff_t row = 0; row < LK_PATCH_AREA; row += SIDE, first += stride, second += stride)
#pragma GCC unroll 1
        for (ptrdiff_t i = 0; i < SIDE; i++) {
            a[row + i] = first[i];
            b[row + i] = second[i];
            x[row + i] = (first[i + 1] - first[i - 1]) / 2;
            y[row + i] = (first[i + stride] - first[i - stride]) / 2;
        }
    float mean_a = centre(a), mean_b = centre(b);
    centre(x);
    centre(y);
    *out = (lk_covariances){
        .aa = mean_product(a, a),
        .ab = mean_product(a, b),
        .bb = mean_product(b, b),
        .xx = mean_product(x, x),
        .xy = mean_product(x, y),
        .yy = mean_product(y, y),
        .xa = mean_product(x, a),
        .ya = mean_product(y, a),
        .xb = mean_product(x, b),
        .yb = mean_product(y, b),
        .mean_a = mean_a,
        .mean_b = mean_b,
    };
}

LK_DEFINE_KERNELS(patch) = {.direction = direction, .spectrum = spectrum, .covary = covary};
