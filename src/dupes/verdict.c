/* A copy adds nothing to its original but paint. So once two pictures are aligned, nearly every
 * tile must be the same in both but for tone and noise, and whatever is not must be paint on one of
 * them. Another shot fails because something moved, or because each shows a little that the other
 * does not; another screenshot fails because both have lettering of their own. */
#include "dupes/verdict.h"

#include "base/select.h"
#include "dupes/paint.h"

constexpr float most_strain = 0.8F;   /* in a typical tile */
constexpr float least_shared = 0.12F; /* of the area of either picture */

static float quantile(lk_desk *desk, const float *values, size_t count, float share)
{
    size_t rank = (size_t)(share * (float)count);
    lk_pick *picks = lk_desk_take(desk, (rank + 1) * sizeof *picks);
    return lk_select_least(values, count, rank + 1, INFINITY, picks) > rank ? picks[rank].value
                                                                            : INFINITY;
}

/* Misfit in units of what compression and resampling leave in a tile with this much detail. */
static float strain(const lk_tile *tile)
{
    const lk_covariances *c = &tile->seen;
    float slopes = (c->xx + c->yy) * MIN(MAX(c->bb / (c->aa + 1e-3F), 1), 4);
    return lk_tile_misfit(tile) / (2 + 0.1F * slopes + 0.005F * MAX(c->aa, c->bb));
}

typedef struct {
    size_t shared, detailed, flat, changed;
    float strain; /* typical of the tiles with detail */
    bool *is_changed;
} agreement;

/* The cleaner the pair, the smaller the change that stands out. A change of contrast loosens the
 * test, because it clips colours, and detail with them. */
static agreement find_changes(const lk_layover *l)
{
    size_t count = lk_tile_count(l);
    agreement a = {.is_changed = lk_desk_take(l->desk, count * sizeof(bool))};
    float *strains = lk_desk_take(l->desk, 2 * count * sizeof *strains), *gains = strains + count;
    for (const lk_tile *tile = l->tiles; tile < l->tiles + count; tile++)
        if (lk_tile_has_detail(tile)) {
            gains[a.detailed] = sqrtf(tile->seen.aa / tile->seen.bb);
            strains[a.detailed++] = strain(tile);
        }
    a.strain = quantile(l->desk, strains, a.detailed, 0.4F);
    float gain = quantile(l->desk, gains, a.detailed, 0.5F), retoning = MAX(gain, 1 / gain) - 1;
    float most = 1 + 12 * a.strain + 40 * CLAMP(retoning - 0.04F, 0, 0.25F);
    for (size_t n = 0; n < count; n++) {
        const lk_tile *tile = &l->tiles[n];
        a.is_changed[n] = tile->shared && strain(tile) > most;
        a.shared += tile->shared;
        a.flat += tile->shared && tile->seen.aa < 0.1F;
        a.changed += a.is_changed[n];
    }
    return a;
}

typedef struct {
    float luma, red, blue; /* the last two less the luma */
} colour;

static colour colour_about(const lk_image *image, lk_point centre, float reach)
{
    const int side = 6;
    float sums[3] = {};
    for (int n = 0; n < side * side; n++) {
        int across = 2 * (n % side) + 1 - side, down = 2 * (n / side) + 1 - side;
        int x = CLAMP((int)(centre.x + reach * across / side), 0, image->width - 1);
        int y = CLAMP((int)(centre.y + reach * down / side), 0, image->height - 1);
        for (int c = 0; c < 3; c++)
            sums[c] += image->pixels[3 * (y * image->width + x) + c] / (float)(side * side);
    }
    float luma = 0.299F * sums[0] + 0.587F * sums[1] + 0.114F * sums[2];
    return (colour){luma, sums[0] - luma, sums[2] - luma};
}

static void compare_colours(const lk_layover *l, const bool *changed, lk_verdict *v)
{
    lk_affine map = lk_layover_map(l);
    float *gaps = lk_desk_take(l->desk, lk_tile_count(l) * sizeof *gaps), vivid[2] = {};
    size_t count = 0;
    for (size_t n = 0; n < lk_tile_count(l); n++) {
        const lk_tile *tile = &l->tiles[n];
        if (!lk_tile_has_detail(tile) || changed[n])
            continue;
        float reach = LK_PATCH / 2.0F;
        lk_point centre = {tile->left + reach, tile->top + reach};
        colour a = colour_about(l->images[0], centre, reach);
        colour b = colour_about(l->images[1], lk_affine_apply(map, centre), reach * v->scale);
        gaps[count++] = fabsf(tile->seen.mean_a - tile->seen.mean_b) +
                        (fabsf(a.red - b.red) + fabsf(a.blue - b.blue)) / 4;
        vivid[0] += fabsf(a.red) + fabsf(a.blue);
        vivid[1] += fabsf(b.red) + fabsf(b.blue);
    }
    v->recoloured = quantile(l->desk, gaps, count, 0.6F) > 3;
    for (int side = 0; side < 2; side++) {
        v->sides[side].greyed = 8 * vivid[side] + 2 * (float)count < vivid[!side];
        v->recoloured |= v->sides[side].greyed;
    }
}

static bool has_margins(const lk_verdict *v)
{
    return v->sides[0].margin != LK_MARGIN_NONE || v->sides[1].margin != LK_MARGIN_NONE;
}

static int shorter_side(const lk_image *image)
{
    return MIN(image->width, image->height);
}

/* Each shows a little that the other does not, as when the camera moves between shots. */
static bool is_panned(const lk_layover *l, const lk_verdict *v)
{
    lk_margin least = MIN(v->sides[0].margin, v->sides[1].margin);
    bool one_size =
        l->images[0]->width == l->images[1]->width && l->images[0]->height == l->images[1]->height;
    return !v->mirrored &&
           (least == LK_MARGIN_SCENE || (least == LK_MARGIN_PLAIN && one_size && !v->rotated));
}

/* False if no editor would have framed them so. */
static bool compare_frames(const lk_layover *l, lk_verdict *v)
{
    lk_affine m = lk_layover_map(l);
    v->scale = lk_affine_scale(m);
    v->mirrored = lk_affine_determinant(m) < 0;
    v->rotated = fabsf(m.xy) > 0.004F * v->scale || (!v->mirrored && m.xx < 0);
    v->sides[0].margin = lk_margin_of(&l->greys[0], l->map, &l->greys[1]);
    v->sides[1].margin = lk_margin_of(&l->greys[1], lk_affine_inverse(l->map), &l->greys[0]);
    float shear = fabsf(m.xx * m.xy + m.yx * m.yy) / (v->scale * v->scale);
    float stretch = fabsf(hypotf(m.xx, m.yx) - hypotf(m.xy, m.yy)) / v->scale;
    /* Sizes are whole pixels, so any resizing stretches a little. */
    float slack = 1.5F / (float)MIN(shorter_side(l->images[0]), shorter_side(l->images[1]));
    return shear < slack && (stretch < slack || !has_margins(v)) && !is_panned(l, v);
}

/* A logo is no copy of the posters that bear it, and must not chain them together. */
static bool share_enough(const lk_layover *l, size_t tiles, float scale)
{
    float first = (float)(l->images[0]->width * l->images[0]->height);
    float second = (float)(l->images[1]->width * l->images[1]->height) / (scale * scale);
    return (float)(tiles * LK_PATCH_AREA) >= least_shared * MAX(first, second);
}

static lk_verdict verify_in_order(lk_desk *desk, const lk_image *coarse, const lk_image *fine,
                                  lk_affine guess)
{
    const lk_verdict unrelated = {.kinship = LK_UNRELATED};
    lk_layover l;
    if (!lk_lay_over(desk, coarse, fine, guess, &l))
        return unrelated;
    agreement a = find_changes(&l);
    lk_verdict v = {.kinship = LK_COPY, .drawn = 5 * a.flat > a.shared};
    if (a.strain > most_strain || !compare_frames(&l, &v) || !share_enough(&l, a.shared, v.scale))
        return unrelated;
    lk_painter painter = a.changed ? lk_find_painter(&l, a.is_changed) : LK_NONE_PAINTED;
    if (painter == LK_NOT_PAINT)
        return unrelated;
    v.overlaid = painter != LK_NONE_PAINTED;
    v.sides[0].painted = painter == LK_FIRST_PAINTED;
    v.sides[1].painted = painter == LK_SECOND_PAINTED;
    compare_colours(&l, a.is_changed, &v);

    /* Any two simple shapes are alike but for size, place and colour. */
    bool simple = a.detailed < 12 || 8 * a.detailed < a.shared;
    return simple && (v.overlaid || v.recoloured || has_margins(&v)) ? unrelated : v;
}

lk_verdict lk_verify(lk_desk *desk, const lk_image *first, const lk_image *second, lk_affine guess)
{
    if (lk_affine_scale(guess) >= 1)
        return verify_in_order(desk, first, second, guess);
    return lk_verdict_reversed(verify_in_order(desk, second, first, lk_affine_inverse(guess)));
}

lk_verdict lk_verdict_reversed(lk_verdict verdict)
{
    lk_verdict reversed = verdict;
    reversed.scale = verdict.kinship == LK_COPY ? 1 / verdict.scale : 0;
    reversed.sides[0] = verdict.sides[1];
    reversed.sides[1] = verdict.sides[0];
    return reversed;
}
