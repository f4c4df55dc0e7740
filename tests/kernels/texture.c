#include "check.h"

#include "kernel/plane.h"
#include "kernel/texture.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum {
    AREA = LK_LARGEST_PLANE * LK_LARGEST_PLANE
};

static float planes[4 * AREA], ours[4 * AREA], plain[4 * AREA];
static uint8_t labels[AREA], bytes[AREA];

/* Clockwise from the top left. */
static const int ring_x[] = {-1, 0, 1, 1, 1, 0, -1, -1}, ring_y[] = {-1, -1, -1, 0, 1, 1, 1, 0};

static bool is_inner(int side, int at)
{
    return at % side > 0 && at % side < side - 1 && at / side > 0 && at / side < side - 1;
}

/* With few levels, so that ties and zeros are common. */
static void fill_planes(int area)
{
    for (int at = 0; at < 4 * area; at++)
        planes[at] = ours[at] = plain[at] = ((float)random_below(21) - 10) / 3;
}

static void check_polar(const lk_texture_kernels *k, int area)
{
    fill_planes(area);
    k->polar(ours, ours + area, area);
    lk_texture_for(0)->polar(plain, plain + area, area);
    expect(memcmp(ours, plain, 2 * area * sizeof *ours) == 0);
    for (int at = 0; at < area; at++) {
        double complex vector = planes[at] + I * planes[area + at];
        double turns = ours[area + at];
        expect(turns >= 0 && turns <= 1);
        expect(cabs(ours[at] * cexp(2 * M_PI * I * turns) - vector) <= 2e-5 * cabs(vector));
    }
}

static void check_magnitudes(const lk_texture_kernels *k, int area)
{
    fill_planes(area);
    k->magnitudes(ours, area);
    lk_texture_for(0)->magnitudes(plain, area);
    expect(memcmp(ours, plain, 2 * area * sizeof *ours) == 0);
    for (int at = 0; at < area; at++) {
        double complex even = planes[at] + I * planes[2 * area + at];
        double complex odd = planes[area + at] + I * planes[3 * area + at];
        expect(fabs(ours[at] - cabs(even + I * odd)) < 1e-5);
        expect(fabs(ours[area + at] - cabs(even - I * odd)) < 1e-5);
    }
}

static void check_peaks(const lk_texture_kernels *k, int side)
{
    float *direction = plain;
    fill_planes(side * side);
    random_floats(direction, side * side, 0, 1);
    k->peaks(planes, direction, side, ours);
    for (int at = 0; at < side * side; at++) {
        long ahead = 3 + lroundf(8 * direction[at]) % 4;
        int step = ring_y[ahead] * side + ring_x[ahead];
        bool peak =
            is_inner(side, at) && planes[at] > planes[at - step] && planes[at] >= planes[at + step];
        expect(ours[at] == (peak ? planes[at] : 0));
    }
}

static void check_patterns(const lk_texture_kernels *k, int side)
{
    fill_planes(side * side);
    k->patterns(planes, side, 0.5F, bytes);
    for (int at = 0; at < side * side; at++) {
        int bits = 0;
        for (int n = 0; n < 8 && is_inner(side, at); n++)
            bits |= (planes[at + ring_y[n] * side + ring_x[n]] - planes[at] > 0.5F) << n;
        expect(bytes[at] == bits);
    }
}

static void check_matches(const lk_texture_kernels *k, int side, int distance)
{
    for (int at = 0; at < side * side; at++)
        labels[at] = (uint8_t)random_below(3);
    k->matches(labels, side, distance, bytes);
    for (int at = 0; at < side * side; at++) {
        int same = 0;
        for (int n = 1; n < 8; n += 2) {
            int x = at % side + distance * ring_x[n], y = at / side + distance * ring_y[n];
            same += x >= 0 && x < side && y >= 0 && y < side && labels[y * side + x] == labels[at];
        }
        expect(bytes[at] == same);
    }
}

void check_texture(int isa)
{
    const lk_texture_kernels *k = lk_texture_for(isa);
    for (int side = LK_LANES; side <= LK_LARGEST_PLANE; side *= 2) {
        check_polar(k, side * side - 1);
        check_magnitudes(k, side * side - 1);
        check_peaks(k, side);
        check_patterns(k, side);
        check_matches(k, side, 1 + (int)random_below(7));
    }
}
