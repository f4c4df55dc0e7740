#include "check.h"

#include "kernel/plane.h"

#include <math.h>
#include <string.h>

enum {
    AREA = LK_LARGEST_PLANE * LK_LARGEST_PLANE,
    MOST_CELLS = 5
};

static float plane[AREA], ours[AREA], plain[AREA];

static double sample(int side, int x, int y)
{
    return plane[(int)fmin(fmax(y, 0), side - 1) * side + (int)fmin(fmax(x, 0), side - 1)];
}

/* Of the last cell. */
static double moment_about(int side, int cells, double centre, int power)
{
    int first = (cells - 1) * side / cells;
    double sum = 0;
    for (int y = first; y < side; y++)
        for (int x = first; x < side; x++)
            sum += pow(sample(side, x, y) - centre, power);
    return sum / pow(side - first, 2);
}

static void check_moments(const lk_plane_kernels *k, int side, int cells)
{
    lk_moments found[MOST_CELLS * MOST_CELLS], expected[MOST_CELLS * MOST_CELLS];
    k->moments(plane, side, cells, found);
    lk_plane_for(0)->moments(plane, side, cells, expected);
    expect(memcmp(found, expected, cells * cells * sizeof *found) == 0);
    lk_moments last = found[cells * cells - 1];
    double mean = moment_about(side, cells, 0, 1);
    expect(fabs(last.mean - mean) < 1e-5);
    expect(fabs(pow(last.deviation, 2) - moment_about(side, cells, mean, 2)) < 1e-5);
    expect(fabs(pow(last.skew, 3) - moment_about(side, cells, mean, 3)) < 1e-5);
}

static void check_filter(const lk_plane_kernels *k, int side)
{
    float across[LK_TAPS], down[LK_TAPS];
    random_floats(across, LK_TAPS, -1, 1);
    random_floats(down, LK_TAPS, -1, 1);
    k->filter(plane, side, across, down, ours);
    lk_plane_for(0)->filter(plane, side, across, down, plain);
    expect(memcmp(ours, plain, side * side * sizeof *ours) == 0);
    for (int at = 0; at < side * side; at += side - 1) {
        double sum = 0;
        for (int j = 0; j < LK_TAPS; j++)
            for (int i = 0; i < LK_TAPS; i++)
                sum += across[i] * down[j] *
                       sample(side, at % side + i - LK_REACH, at / side + j - LK_REACH);
        expect(fabs(ours[at] - sum) < 1e-4);
    }
}

static void check_halve(const lk_plane_kernels *k, int side)
{
    int half = side / 2;
    k->halve(plane, side, ours);
    lk_plane_for(0)->halve(plane, side, plain);
    expect(memcmp(ours, plain, half * half * sizeof *ours) == 0);
    for (int at = 0; at < half * half; at++) {
        double sum = 0;
        for (int n = 0; n < 4; n++)
            sum += sample(side, at % half * 2 + n % 2, at / half * 2 + n / 2);
        expect(fabs(ours[at] - sum / 4) < 1e-6);
    }
}

void check_plane(int isa)
{
    for (int side = LK_LANES; side <= LK_LARGEST_PLANE; side += LK_LANES) {
        random_floats(plane, AREA, -1, 2);
        for (int cells = 1; cells <= MOST_CELLS; cells++)
            check_moments(lk_plane_for(isa), side, cells);
        check_filter(lk_plane_for(isa), side);
        check_halve(lk_plane_for(isa), side);
    }
}
