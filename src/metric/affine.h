/* Maps of the plane, and fitting one to pairs of points. */
#pragma once

#include "kernel/sheets.h"

#include <math.h>

typedef struct {
    float x, y;
} lk_point;

static inline lk_point lk_affine_apply(lk_affine m, lk_point p)
{
    return (lk_point){m.xx * p.x + m.xy * p.y + m.x0, m.yx * p.x + m.yy * p.y + m.y0};
}

static inline lk_affine lk_affine_stretch(float across, float down)
{
    return (lk_affine){.xx = across, .yy = down};
}

/* Below zero if the map mirrors. */
static inline float lk_affine_determinant(lk_affine m)
{
    return m.xx * m.yy - m.xy * m.yx;
}

static inline float lk_affine_scale(lk_affine m)
{
    return sqrtf(fabsf(lk_affine_determinant(m)));
}

lk_affine lk_affine_then(lk_affine first, lk_affine second);
lk_affine lk_affine_inverse(lk_affine map);

/* Sums for a weighted least-squares fit. Start from zero. */
typedef struct {
    double n, x, y, u, v, xx, xy, yy, xu, xv, yu, yv;
} lk_pairing;

void lk_pairing_add(lk_pairing *sums, lk_point from, lk_point to, float weight);

/* How widely the first points lie: the geometric mean of their deviations along their two axes. */
float lk_pairing_spread(const lk_pairing *sums);

/* The best map that keeps shapes: a turn, a scale and a shift, after a mirroring if asked. These
 * two are false, leaving `map` alone, if the points do not settle one. */
bool lk_pairing_similarity(const lk_pairing *sums, bool mirrored, lk_affine *map);
bool lk_pairing_affine(const lk_pairing *sums, lk_affine *map);
