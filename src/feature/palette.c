/* Colours are binned on a lattice in CIELUV. Most of a photograph lies close to grey, so u* and v*
 * are first squeezed by c / (|c| + k), which makes the bins narrow there. Grey is the middle of a
 * bin, and has no hue for noise to swing.
 *
 * In the histograms a pixel is split between the eight bins around it. The correlogram is Huang's
 * autocorrelogram, at one distance. */
#include "feature/palette.h"

#include "feature/planes.h"
#include "kernel/elementary.h"
#include "kernel/texture.h"

enum {
    SHADES = 3,
    FINE_TINTS = 7,
    COARSE_TINTS = 5,
    NEARBY = 2, /* pixels */
    RARE = 8,   /* pixels added to each colour's count, so that a stray few weigh little */
};

constexpr float half_chroma = 25; /* k */

/* Each pixel's place in a cube, strictly inside 0 to 1 on every axis. */
static void squeeze(const lk_colours *restrict luv, lk_colours *restrict places)
{
    for (int at = 0; at < LK_AREA; at++)
        places->channel[0][at] = (luv->channel[0][at] + 1) * (1.0F / 102);
    for (int c = 1; c < 3; c++)
        for (int at = 0; at < LK_AREA; at++) {
            float chroma = luv->channel[c][at];
            places->channel[c][at] = 0.5F + 0.5F * chroma / (fabsf(chroma) + half_chroma);
        }
}

typedef struct {
    int first;
    float share[2]; /* of that bin and the next */
} split;

static split split_between(float place, int bins)
{
    float position = lk_smaller(lk_larger(place * bins - 0.5F, 0), bins - 1);
    int first = MIN((int)position, bins - 2);
    return (split){first, {first + 1 - position, position - first}};
}

static void add_pixel(const lk_colours *places, int at, int tints, float *bins)
{
    split l = split_between(places->channel[0][at], SHADES);
    split u = split_between(places->channel[1][at], tints);
    split v = split_between(places->channel[2][at], tints);
    float *corner = bins + (l.first * tints + u.first) * tints + v.first;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            for (int k = 0; k < 2; k++)
                corner[(i * tints + j) * tints + k] += l.share[i] * u.share[j] * v.share[k];
}

/* Of every other pixel, both ways, in the middle square of this `side`. */
static void histogram(const lk_colours *places, int side, int tints, float *bins)
{
    int margin = (LK_SIDE - side) / 2, count = SHADES * tints * tints;
    memset(bins, 0, count * sizeof *bins);
    for (int y = margin; y < margin + side; y += 2)
        for (int x = margin; x < margin + side; x += 2)
            add_pixel(places, y * LK_SIDE + x, tints, bins);
    for (int bin = 0; bin < count; bin++)
        bins[bin] = lk_cube_root(4 * bins[bin] / (side * side));
}

typedef struct {
    lk_colours places;
    uint8_t labels[LK_AREA], matches[LK_AREA];
} workspace;

static void correlogram(workspace *work, float chances[LK_COARSE_COLOURS])
{
    for (int at = 0; at < LK_AREA; at++) {
        int l = (int)(work->places.channel[0][at] * SHADES);
        int u = (int)(work->places.channel[1][at] * COARSE_TINTS);
        int v = (int)(work->places.channel[2][at] * COARSE_TINTS);
        work->labels[at] = (uint8_t)((l * COARSE_TINTS + u) * COARSE_TINTS + v);
    }
    lk_texture()->matches(work->labels, LK_SIDE, NEARBY, work->matches);
    int pixels[LK_COARSE_COLOURS] = {}, matches[LK_COARSE_COLOURS] = {};
    for (int at = 0; at < LK_AREA; at++) {
        pixels[work->labels[at]]++;
        matches[work->labels[at]] += work->matches[at];
    }
    for (int label = 0; label < LK_COARSE_COLOURS; label++)
        chances[label] = sqrtf(matches[label] / (4.0F * (pixels[label] + RARE)));
}

void lk_measure_palette(lk_canvas *canvas, lk_palette *palette)
{
    workspace *work = lk_canvas_scratch(canvas, sizeof *work);
    squeeze(lk_canvas_luv(canvas), &work->places);
    histogram(&work->places, LK_SIDE, FINE_TINTS, palette->whole);
    histogram(&work->places, LK_SIDE / 2, COARSE_TINTS, palette->middle);
    correlogram(work, palette->correlogram);
}
