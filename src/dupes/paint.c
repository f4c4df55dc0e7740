/* Paint comes in two kinds. A cover is a flat bar, frame or window that hides part of the picture;
 * the tiles at and beside it are set aside. Whatever else has changed is ink, and must look like
 * lettering on one picture alone. The thresholds here were found by trial on edited photographs,
 * screenshots and frames of video. */
#include "dupes/paint.h"

#include "dupes/levels.h"

enum {
    FAINT = 10, /* grey levels by which copies may differ anywhere */
    NEITHER = -1,
};

typedef struct {
    const lk_layover *l;
    const bool *changed;
    lk_sheet sharp[2];  /* unblurred, and both in the frame of the first */
    float gain, offset; /* from the tones of the second to those of the first */
    int *queue;         /* room for every tile */
} study;

/* Gives the tiles whose detail is the same in both pictures one mean and one variance. */
static void fit_tone(study *s)
{
    double n = 0, a = 0, b = 0, aa = 0, bb = 0;
    for (size_t i = 0; i < lk_tile_count(s->l); i++) {
        const lk_covariances *c = &s->l->tiles[i].seen;
        if (s->changed[i] || !lk_tile_has_detail(&s->l->tiles[i]))
            continue;
        n++;
        a += c->mean_a;
        b += c->mean_b;
        aa += c->aa + c->mean_a * c->mean_a;
        bb += c->bb + c->mean_b * c->mean_b;
    }
    s->gain = n ? (float)sqrt((aa - a * a / n) / (bb - b * b / n)) : 1;
    s->offset = n ? (float)((a - s->gain * b) / n) : 0;
}

/* Pixel `n` of a tile, in the tones of the first picture. */
static float level_at(const study *s, const lk_sheet sheets[2], int side, const lk_tile *tile,
                      int n)
{
    int x = tile->left + n % LK_PATCH, y = tile->top + n / LK_PATCH;
    float level = sheets[side].values[y * sheets->stride + x];
    return side ? CLAMP(s->gain * level + s->offset, 0, 255) : level;
}

typedef struct {
    int level[2];   /* the commonest in each picture */
    float share[2]; /* of the tile that has it */
    bool covers[2]; /* it is much of the tile, and the other picture has next to none of it */
    int cover;      /* the picture with a bar, a frame or a window here, or NEITHER */
} surface;

constexpr float mostly = 0.45F;

static surface survey(const study *s, const lk_tile *tile)
{
    surface found = {.cover = NEITHER};
    lk_levels levels[2] = {};
    for (int side = 0; side < 2 && tile->shared; side++)
        for (int n = 0; n < LK_PATCH_AREA; n++)
            lk_levels_add(&levels[side], level_at(s, s->sharp, side, tile, n));
    for (int side = 0; side < 2; side++) {
        found.level[side] = lk_levels_commonest(&levels[side]);
        found.share[side] = lk_levels_share(&levels[side], found.level[side], 0);
        found.covers[side] = found.share[side] > mostly &&
                             lk_levels_share(&levels[!side], found.level[side], 3) < 0.2F;
    }
    return found;
}

/* Tile `n` and those around it, for `k` from 0 to 8; NEITHER outside the common part. */
static int neighbour(const lk_layover *l, int n, int k)
{
    int column = n % l->columns + k % 3 - 1, row = n / l->columns + k / 3 - 1;
    bool inside = column >= 0 && column < l->columns && row >= 0 && row < l->rows;
    return inside && l->tiles[row * l->columns + column].shared ? row * l->columns + column
                                                                : NEITHER;
}

/* A cover spreads over what it hides, and over its own lettering. It is long, as no thing in the
 * scene that happens to be flat is likely to be. */
static void spread_cover(const study *s, surface *surfaces, int side, int start)
{
    int *queue = s->queue, count = 0, columns = s->l->columns, across = 0, down = 0;
    surfaces[queue[count++] = start].cover = side;
    for (int done = 0; done < count; done++)
        for (int n = queue[done], k = 0; k < 9; k++) {
            int next = neighbour(s->l, n, k);
            if (next == NEITHER || surfaces[next].cover != NEITHER)
                continue;
            const surface *there = &surfaces[next];
            bool same = abs(there->level[side] - surfaces[n].level[side]) <= 1;
            if (!there->covers[side] &&
                !(same && s->changed[next] && there->share[side] > mostly / 2))
                continue;
            surfaces[queue[count++] = next].cover = side;
            across = MAX(across, abs(next % columns - start % columns));
            down = MAX(down, abs(next / columns - start / columns));
        }
    for (int i = 0; i < count && 5 * across < 2 * columns && 5 * down < 2 * s->l->rows; i++)
        surfaces[queue[i]].cover = NEITHER;
}

/* A cover comes in from an edge. */
static surface *find_covers(const study *s)
{
    int count = (int)lk_tile_count(s->l);
    surface *surfaces = lk_desk_take(s->l->desk, count * sizeof *surfaces);
    for (int n = 0; n < count; n++)
        surfaces[n] = survey(s, &s->l->tiles[n]);
    for (int n = 0; n < count; n++) {
        const surface *here = &surfaces[n];
        int side = here->covers[1] && !(here->covers[0] && here->share[0] >= here->share[1]);
        for (int k = 0; k < 9 && here->covers[side] && here->cover == NEITHER; k++)
            if (neighbour(s->l, n, k) == NEITHER)
                spread_cover(s, surfaces, side, n);
    }
    return surfaces;
}

static bool is_by_cover(const lk_layover *l, const surface *surfaces, int n)
{
    for (int k = 0; k < 9; k++)
        if (neighbour(l, n, k) != NEITHER && surfaces[neighbour(l, n, k)].cover != NEITHER)
            return true;
    return false;
}

typedef struct {
    int shared, blank;
    int hidden;            /* at or next to a cover */
    int inked;             /* changed, and not hidden */
    int detailed, written; /* the others with detail; those of them that are strokes on paper */
    bool solid;            /* some tile is inked all over, as by no stroke */
    float covered[2];      /* tiles in which each picture hides detail of the other */
    float lighter[2]; /* how much lighter each picture is than the other, over the inked tiles */
    float boldest[2]; /* the most detail that a tile has in one picture and not in the other */
} tally;

static void weigh_ink(const study *s, const lk_tile *tile, tally *t)
{
    int marked = 0;
    for (int n = 0; n < LK_PATCH_AREA; n++) {
        float gap = level_at(s, s->l->soft, 0, tile, n) - level_at(s, s->l->soft, 1, tile, n);
        t->lighter[gap < 0] += MAX(fabsf(gap) - FAINT, 0);
        marked += fabsf(gap) > 2 * FAINT;
    }
    t->solid |= 10 * marked > 9 * LK_PATCH_AREA;
    const lk_covariances *c = &tile->seen;
    float unshared = 1 - MAX(c->ab, 0) * c->ab / (c->aa * c->bb + 1e-3F);
    t->boldest[0] = MAX(t->boldest[0], unshared * c->aa);
    t->boldest[1] = MAX(t->boldest[1], unshared * c->bb * s->gain * s->gain);
    t->inked++;
}

static tally take_tally(const study *s)
{
    const lk_layover *l = s->l;
    const surface *surfaces = find_covers(s);
    tally t = {};
    for (int n = 0; n < (int)lk_tile_count(l); n++) {
        const lk_covariances *c = &l->tiles[n].seen;
        const surface *here = &surfaces[n];
        if (!l->tiles[n].shared)
            continue;
        t.shared++;
        t.blank += here->share[0] > 0.9F;
        for (int side = 0; side < 2 && here->cover != NEITHER && s->changed[n]; side++)
            t.covered[side] += here->covers[side] && here->share[!side] < mostly;
        if (is_by_cover(l, surfaces, n)) {
            t.hidden++;
        } else if (s->changed[n]) {
            weigh_ink(s, &l->tiles[n], &t);
        } else if (lk_tile_has_detail(&l->tiles[n])) {
            t.detailed++;
            t.written += here->share[0] > 0.6F && c->xx + c->yy > 0.1F * c->aa;
        }
    }
    return t;
}

static bool outweighs(const float amounts[2], float factor)
{
    return MAX(amounts[0], amounts[1]) >= factor * MIN(amounts[0], amounts[1]);
}

/* Text with a word more or less is another text, not a copy with a caption. */
static bool is_page(const tally *t)
{
    int changed = t->hidden + t->inked;
    bool full_of_strokes = 2 * t->written > t->detailed && changed < t->detailed;
    return full_of_strokes || (3 * t->blank > t->shared && changed < 6);
}

static bool is_lettering(const tally *t)
{
    /* So faint a change is the fringe of a cover, or else a slight movement. */
    if (t->lighter[0] + t->lighter[1] < LK_PATCH_AREA)
        return t->hidden > 0;
    bool sparse = !t->solid && t->inked <= 0.35 * t->shared && t->inked <= 2 * t->detailed;
    return sparse && !is_page(t) && (outweighs(t->lighter, 50) || outweighs(t->boldest, 4));
}

/* More contrast burns out colours, and with them some faint detail. */
static bool is_clipping(const study *s, const tally *t)
{
    bool retoned = fabsf(s->gain - 1) > 0.06F || fabsf(128 * (s->gain - 1) + s->offset) > 6;
    return retoned && MAX(t->boldest[0], t->boldest[1]) < 300 && t->inked < t->detailed / 4;
}

static lk_painter painter_of(const tally *t)
{
    const float *sign = outweighs(t->boldest, 2) ? t->boldest : t->lighter;
    if (t->covered[0] != t->covered[1])
        sign = t->covered;
    if (sign[0] == sign[1])
        return LK_ONE_PAINTED;
    return sign[0] > sign[1] ? LK_FIRST_PAINTED : LK_SECOND_PAINTED;
}

lk_painter lk_find_painter(const lk_layover *l, const bool *changed)
{
    const lk_sheet *frame = &l->greys[0];
    study s = {
        .l = l,
        .changed = changed,
        .sharp = {*frame,
                  lk_sheet_warped(l->desk, &l->greys[1], l->map, frame->width, frame->height)},
        .queue = lk_desk_take(l->desk, lk_tile_count(l) * sizeof(int)),
    };
    fit_tone(&s);
    tally t = take_tally(&s);
    if (!t.hidden && is_clipping(&s, &t))
        return LK_NONE_PAINTED;
    if (!outweighs(t.covered, 5) || t.hidden > 0.75 * t.shared || (t.inked && !is_lettering(&t)))
        return LK_NOT_PAINT;
    return painter_of(&t);
}
