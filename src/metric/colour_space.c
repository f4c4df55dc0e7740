/* For histograms x and y that each sum to 1, and z = x - y,
 *
 *   d² = zᵀAz,    a_ij = 1 - d_ij / d_max
 *
 * with d_ij the distance between the centres of two bins in toned CIELAB (kernel/colour.h). As z
 * sums to 0 the last bin, k, can be dropped, leaving ã_ij = a_ij - a_ik - a_kj + a_kk, which is
 * positive definite. So Ã = LLᵀ, and d = ‖Lᵀz‖.
 *
 * The mean over the pixels of any function c of colour differs by c̃ᵀz = (L⁻¹c̃)ᵀ(Lᵀz), where
 * c̃_i = c_i - c_k: it is a direction in the same space. The space is turned so that its first
 * three axes span the directions of L*, a* and b*. The distance along those alone is then the
 * largest bound on d that a difference of mean colours can give. Further axes do the same for
 * products of L*, a* and b*. */
#include "metric/colour_space.h"

#include "kernel/colour.h"
#include "kernel/mix.h"

#include <glib.h>
#include <math.h>

enum {
    LAST = LK_COLOUR_BINS - 1 /* also the number of dimensions */
};

typedef struct {
    float lab[3][LK_COLOUR_BINS];
    double factor[LAST][LAST];               /* Lᵀ, a row for each axis */
    double directions[LK_MOMENT_AXES][LAST]; /* L⁻¹c̃ */
} workings;

/* The powers of L*, a* and b* in each moment. */
static const uint8_t moments[LK_MOMENT_AXES][3] = {
    {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {1, 1, 0}, {1, 0, 1},
    {0, 1, 1}, {3, 0, 0}, {0, 3, 0}, {0, 0, 3}, {2, 0, 1}, {1, 0, 2}, {0, 2, 1}, {0, 1, 2},
};

static void find_centres(workings *w)
{
    uint8_t rgb[LK_COLOUR_BINS][3];
    for (int bin = 0; bin < LK_COLOUR_BINS; bin++)
        for (int c = 2, rest = bin; c >= 0; c--, rest /= LK_SHADES)
            rgb[bin][c] = (2 * (rest % LK_SHADES) + 1) * 128 / LK_SHADES;
    lk_colour()->toned((const uint8_t *)rgb, LK_COLOUR_BINS, (float *)w->lab);
}

static double colour_gap(const workings *w, int i, int j)
{
    double square = 0;
    for (int c = 0; c < 3; c++)
        square += (double)(w->lab[c][i] - w->lab[c][j]) * (w->lab[c][i] - w->lab[c][j]);
    return sqrt(square);
}

/* Writes the upper triangle of d_max Ã, and returns d_max. */
static double fill_similarities(workings *w)
{
    double to_last[LAST], widest = 0;
    for (int i = 0; i < LAST; i++)
        to_last[i] = colour_gap(w, i, LAST);
    for (int i = 0; i < LAST; i++)
        for (int j = i; j < LAST; j++) {
            double gap = colour_gap(w, i, j);
            w->factor[i][j] = to_last[i] + to_last[j] - gap;
            widest = MAX(widest, gap);
        }
    return widest;
}

static void fill_moments(workings *w)
{
    for (int m = 0; m < LK_MOMENT_AXES; m++) {
        double value[LK_COLOUR_BINS];
        for (int bin = LAST; bin >= 0; bin--) {
            value[bin] = 1;
            for (int c = 0; c < 3; c++)
                for (int power = 0; power < moments[m][c]; power++)
                    value[bin] *= w->lab[c][bin];
        }
        for (int bin = 0; bin < LAST; bin++)
            w->directions[m][bin] = value[bin] - value[LAST];
    }
}

/* row += times * other, from column `first` on. */
static void add_multiple(double *restrict row, double times, const double *restrict other,
                         int first)
{
    for (int j = first; j < LAST; j++)
        row[j] += times * other[j];
}

/* Cholesky's method, which solves for the directions as it goes. */
static void factorise(workings *w)
{
    for (int k = 0; k < LAST; k++) {
        double *row = w->factor[k];
        for (int i = 0; i < k; i++)
            add_multiple(row, -w->factor[i][k], w->factor[i], k);
        double pivot = sqrt(row[k]);
        for (int j = k; j < LAST; j++)
            row[j] /= pivot;
        for (int m = 0; m < LK_MOMENT_AXES; m++) {
            w->directions[m][k] /= pivot;
            add_multiple(w->directions[m], -w->directions[m][k], row, k + 1);
        }
    }
}

static double dot(const double *a, const double *b, int first)
{
    double sum = 0;
    for (int j = first; j < LAST; j++)
        sum += a[j] * b[j];
    return sum;
}

/* Householder's reflection: it keeps the axes before `axis`, and brings the direction of that
 * number into the span of them and this one. */
static void reflect(workings *w, int axis)
{
    double *normal = w->directions[axis], along[LAST] = {};
    normal[axis] += copysign(sqrt(dot(normal, normal, axis)), normal[axis]);
    double scale = -2 / dot(normal, normal, axis);
    for (int m = axis + 1; m < LK_MOMENT_AXES; m++)
        add_multiple(w->directions[m], scale * dot(normal, w->directions[m], axis), normal, axis);
    for (int i = axis; i < LAST; i++)
        add_multiple(along, normal[i], w->factor[i], 0);
    for (int i = axis; i < LAST; i++)
        add_multiple(w->factor[i], scale * normal[i], along, 0);
}

/* Where a histogram lies that has one colour alone. The last bin is the origin. */
static alignas(64) float corners[LAST][LK_COLOUR_AXES];

static void *find_corners([[maybe_unused]] void *nothing)
{
    g_autofree workings *w = g_new0(workings, 1);
    find_centres(w);
    double scale = 1 / sqrt(fill_similarities(w));
    fill_moments(w);
    factorise(w);
    for (int axis = 0; axis < LK_MOMENT_AXES; axis++)
        reflect(w, axis);
    for (int bin = 0; bin < LAST; bin++)
        for (int axis = 0; axis < LAST; axis++)
            corners[bin][axis] = (float)(scale * w->factor[axis][bin]);
    return nullptr;
}

void lk_place_histogram(const float shares[LK_COLOUR_BINS], int axes, float *point)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, find_corners, nullptr);
    lk_mix()->rows(shares, corners[0], LAST, LK_COLOUR_AXES, axes, point);
}
