/* One picture laid over another, to a small fraction of a pixel, and compared tile by tile. */
#pragma once

#include "feature/sheet.h"
#include "kernel/patch.h"
#include "metric/affine.h"

typedef struct {
    int left, top; /* in the first picture; a tile is LK_PATCH pixels a side */
    bool shared;   /* the second picture shows it too; if not, nothing below is set */
    lk_covariances seen;
} lk_tile;

/* The first picture is the one that shows the common part in fewer pixels. */
typedef struct {
    lk_desk *desk;
    const lk_image *images[2];
    lk_sheet greys[2]; /* the second shrunk to about the scale of the first */
    lk_sheet soft[2];  /* blurred, and both in the frame of the first */
    lk_affine map;     /* from the first grey to the second */
    int columns, rows;
    lk_tile *tiles;
} lk_layover;

/* `guess` takes the pixels of `first` to within one or two of their places in `second`. False if
 * they share no whole tile. All is the desk's. */
bool lk_lay_over(lk_desk *desk, const lk_image *first, const lk_image *second, lk_affine guess,
                 lk_layover *out);

/* From the pixels of the first image to those of the second. */
lk_affine lk_layover_map(const lk_layover *l);

/* What is left of the tile's variance when the best multiple of one picture is taken from the
 * other, in the grey levels of the one that varies more. */
float lk_tile_misfit(const lk_tile *tile);

static inline bool lk_tile_has_detail(const lk_tile *tile)
{
    return tile->shared && MIN(tile->seen.aa, tile->seen.bb) > 4;
}

static inline size_t lk_tile_count(const lk_layover *l)
{
    return (size_t)l->columns * l->rows;
}
