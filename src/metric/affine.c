#include "metric/affine.h"

lk_affine lk_affine_then(lk_affine first, lk_affine second)
{
    lk_affine a = first, b = second;
    lk_point origin = lk_affine_apply(b, (lk_point){a.x0, a.y0});
    return (lk_affine){b.xx * a.xx + b.xy * a.yx, b.xx * a.xy + b.xy * a.yy, origin.x,
                       b.yx * a.xx + b.yy * a.yx, b.yx * a.xy + b.yy * a.yy, origin.y};
}

lk_affine lk_affine_inverse(lk_affine map)
{
    float d = lk_affine_determinant(map);
    lk_affine linear = {map.yy / d, -map.xy / d, 0, -map.yx / d, map.xx / d, 0};
    return lk_affine_then((lk_affine){1, 0, -map.x0, 0, 1, -map.y0}, linear);
}

void lk_pairing_add(lk_pairing *sums, lk_point from, lk_point to, float weight)
{
    double x = (double)weight * from.x, y = (double)weight * from.y;
    sums->n += weight;
    sums->x += x;
    sums->y += y;
    sums->u += (double)weight * to.x;
    sums->v += (double)weight * to.y;
    sums->xx += x * from.x;
    sums->xy += x * from.y;
    sums->yy += y * from.y;
    sums->xu += x * to.x;
    sums->xv += x * to.y;
    sums->yu += y * to.x;
    sums->yv += y * to.y;
}

/* Means, and covariances about them. */
static lk_pairing centred(const lk_pairing *s)
{
    double x = s->x / s->n, y = s->y / s->n, u = s->u / s->n, v = s->v / s->n;
    return (lk_pairing){
        .x = x,
        .y = y,
        .u = u,
        .v = v,
        .xx = s->xx / s->n - x * x,
        .xy = s->xy / s->n - x * y,
        .yy = s->yy / s->n - y * y,
        .xu = s->xu / s->n - x * u,
        .xv = s->xv / s->n - x * v,
        .yu = s->yu / s->n - y * u,
        .yv = s->yv / s->n - y * v,
    };
}

float lk_pairing_spread(const lk_pairing *sums)
{
    lk_pairing c = centred(sums);
    return (float)sqrt(sqrt(fabs(c.xx * c.yy - c.xy * c.xy)));
}

/* The map with this linear part that takes one mean to the other, unless it flattens the plane. */
static bool through_means(const lk_pairing *c, double xx, double xy, double yx, double yy,
                          lk_affine *map)
{
    if (!(fabs(xx * yy - xy * yx) > 1e-4))
        return false;
    *map = (lk_affine){xx, xy, c->u - xx * c->x - xy * c->y, yx, yy, c->v - yx * c->x - yy * c->y};
    return true;
}

bool lk_pairing_similarity(const lk_pairing *sums, bool mirrored, lk_affine *map)
{
    lk_pairing c = centred(sums);
    double spread = c.xx + c.yy, hand = mirrored ? -1 : 1;
    double a = (c.xu + hand * c.yv) / spread, b = (c.xv - hand * c.yu) / spread;
    return spread > 1 && through_means(&c, a, -hand * b, b, hand * a, map);
}

bool lk_pairing_affine(const lk_pairing *sums, lk_affine *map)
{
    lk_pairing c = centred(sums);
    double d = c.xx * c.yy - c.xy * c.xy, spread = c.xx + c.yy;
    bool in_line = !(spread > 1 && d > 0.005 * spread * spread);
    return !in_line &&
           through_means(&c, (c.xu * c.yy - c.yu * c.xy) / d, (c.yu * c.xx - c.xu * c.xy) / d,
                         (c.xv * c.yy - c.yv * c.xy) / d, (c.yv * c.xx - c.xv * c.xy) / d, map);
}
