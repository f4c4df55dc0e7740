/* Lucas and Kanade's alignment. Where a tile of picture a is picture b moved by a small d and
 * multiplied by g, a - g b = d . grad a. Each tile has a gain of its own, so tone does not matter,
 * and its d comes from one affine map, found by least squares. A tile weighs less the worse it
 * fits, so captions and the like do not pull. */
#include "dupes/layover.h"

enum {
    INSET = 3, /* nearer to an edge than this, blurring sees other things in the two pictures */
    UNKNOWNS = 6,
    MOST_STEPS = 5,
};

constexpr float softness = 1.1F;
constexpr float settled = 0.06F; /* pixels */

float lk_tile_misfit(const lk_tile *tile)
{
    const lk_covariances *c = &tile->seen;
    float weak = MIN(c->aa, c->bb), strong = MAX(c->aa, c->bb), common = MAX(c->ab, 0);
    float gain = MIN(common / (weak + 1e-3F), 3);
    return MAX(strong - 2 * gain * common + gain * gain * weak, 0);
}

static bool shows(const lk_layover *l, const lk_tile *tile)
{
    const float inset = INSET - 1.5F;
    for (int corner = 0; corner < 4; corner++) {
        lk_point p = {tile->left + (corner & 1) * LK_PATCH, tile->top + (corner >> 1) * LK_PATCH};
        p = lk_affine_apply(l->map, p);
        if (!(p.x >= inset && p.x <= l->greys[1].width - inset && p.y >= inset &&
              p.y <= l->greys[1].height - inset))
            return false;
    }
    return true;
}

/* Tiles overlap a little, so that they reach all sides of the common part. */
static bool lay_tiles(lk_layover *l)
{
    lk_affine back = lk_affine_inverse(l->map);
    lk_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        lk_point p = {(corner & 1) * l->greys[1].width, (corner >> 1) * l->greys[1].height};
        p = lk_affine_apply(back, p);
        low = (lk_point){MIN(low.x, p.x), MIN(low.y, p.y)};
        high = (lk_point){MAX(high.x, p.x), MAX(high.y, p.y)};
    }
    float left = roundf(MAX(low.x, 0)) + INSET, top = roundf(MAX(low.y, 0)) + INSET;
    float across = roundf(MIN(high.x, l->greys[0].width)) - INSET - LK_PATCH - left;
    float down = roundf(MIN(high.y, l->greys[0].height)) - INSET - LK_PATCH - top;
    if (!(across > 0 && down > 0))
        return false;
    l->columns = (int)ceilf(across / LK_PATCH) + 1;
    l->rows = (int)ceilf(down / LK_PATCH) + 1;
    l->tiles = lk_desk_take(l->desk, lk_tile_count(l) * sizeof *l->tiles);
    for (int row = 0; row < l->rows; row++)
        for (int column = 0; column < l->columns; column++)
            l->tiles[row * l->columns + column] = (lk_tile){
                .left = (int)left + (int)across * column / (l->columns - 1),
                .top = (int)top + (int)down * row / (l->rows - 1),
            };
    return true;
}

static void compare_tiles(lk_layover *l, const lk_sheet *second)
{
    lk_sheets()->warp(second, &l->map, &l->soft[1]);
    for (lk_tile *tile = l->tiles; tile < l->tiles + lk_tile_count(l); tile++) {
        ptrdiff_t stride = l->soft[0].stride, at = tile->top * stride + tile->left;
        tile->shared = shows(l, tile);
        if (tile->shared)
            lk_patch()->covary(l->soft[0].values + at, l->soft[1].values + at, stride, &tile->seen);
    }
}

/* Normal equations, the right-hand side last. The unknowns are d's x and then its y, each as
 * factors of a tile's x and y, and a constant. */
typedef double equations[UNKNOWNS][UNKNOWNS + 1];

static void add_tile(equations e, const lk_tile *tile)
{
    const lk_covariances *c = &tile->seen;
    if (!tile->shared || !(c->ab > 0.5F * sqrtf(c->aa * c->bb)))
        return;
    double gain = sqrtf(c->aa / c->bb),
           weight = 1 / (1 + lk_tile_misfit(tile) + 0.1 * (c->xx + c->yy));
    double place[3] = {tile->left + LK_PATCH / 2.0, tile->top + LK_PATCH / 2.0, 1};
    double slopes[2][2] = {{c->xx, c->xy}, {c->xy, c->yy}};
    double pulls[2] = {c->xa - gain * c->xb, c->ya - gain * c->yb};
    for (int i = 0; i < UNKNOWNS; i++) {
        for (int j = 0; j < UNKNOWNS; j++)
            e[i][j] += weight * place[i % 3] * place[j % 3] * slopes[i / 3][j / 3];
        e[i][UNKNOWNS] += weight * place[i % 3] * pulls[i / 3];
    }
}

/* Gauss-Jordan elimination. The ridge keeps it positive definite, so it needs no pivoting. */
static lk_affine solve(equations e)
{
    for (int i = 0; i < UNKNOWNS; i++)
        e[i][i] += i % 3 < 2 ? 1000 : 0.1;
    for (int pivot = 0; pivot < UNKNOWNS; pivot++)
        for (int i = 0; i < UNKNOWNS; i++) {
            double factor = i == pivot ? 0 : e[i][pivot] / e[pivot][pivot];
            for (int j = pivot; j <= UNKNOWNS; j++)
                e[i][j] -= factor * e[pivot][j];
        }
    float d[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++)
        d[i] = (float)(e[i][UNKNOWNS] / e[i][i]);
    return (lk_affine){1 + d[0], d[1], d[2], d[3], 1 + d[4], d[5]};
}

/* Improves the map. False if it is as good as it will get. */
static bool step(lk_layover *l)
{
    equations e = {};
    for (size_t n = 0; n < lk_tile_count(l); n++)
        add_tile(e, &l->tiles[n]);
    lk_affine nudge = solve(e);
    float farthest = 0;
    for (size_t n = 0; n < lk_tile_count(l); n++) {
        lk_point from = {l->tiles[n].left, l->tiles[n].top}, to = lk_affine_apply(nudge, from);
        farthest = MAX(farthest, fabsf(to.x - from.x) + fabsf(to.y - from.y));
    }
    l->map = lk_affine_then(nudge, l->map);
    return farthest > 2 * settled;
}

static lk_affine shrinking(const lk_layover *l)
{
    return lk_affine_stretch((float)l->greys[1].width / (float)l->images[1]->width,
                             (float)l->greys[1].height / (float)l->images[1]->height);
}

lk_affine lk_layover_map(const lk_layover *l)
{
    return lk_affine_then(l->map, lk_affine_inverse(shrinking(l)));
}

bool lk_lay_over(lk_desk *desk, const lk_image *first, const lk_image *second, lk_affine guess,
                 lk_layover *out)
{
    /* The blur makes up for a small difference in scale. */
    float scale = lk_affine_scale(guess), shrink = scale > 1.8F ? scale / 1.5F : 1;
    int width = (int)((float)second->width / shrink),
        height = (int)((float)second->height / shrink);
    if (MIN(width, height) < LK_PATCH)
        return false;
    *out = (lk_layover){desk,
                        {first, second},
                        .greys = {lk_sheet_of(desk, first, first->width, first->height),
                                  lk_sheet_of(desk, second, width, height)}};
    out->map = lk_affine_then(guess, shrinking(out));
    if (!lay_tiles(out))
        return false;
    out->soft[0] = lk_sheet_blurred(desk, &out->greys[0], softness);
    out->soft[1] = lk_sheet_new(desk, first->width, first->height);
    lk_sheet soft = lk_sheet_blurred(desk, &out->greys[1], softness * scale / shrink);
    int steps = 0;
    do
        compare_tiles(out, &soft);
    while (++steps < MOST_STEPS && step(out));
    return true;
}
