/* Cutting an image into a few regions of even colour. */
#pragma once

#include "feature/planes.h"
#include "kernel/transport.h"

enum {
    LK_CELL =
        2, /* the side, in pixels of the square views, of the cells that regions are made of */
    LK_GRID = LK_SIDE / LK_CELL,
};

typedef struct {
    int count;                       /* from 1 to LK_PILES */
    uint8_t label[LK_GRID][LK_GRID]; /* the region of each cell; the largest is 0 */
} lk_segments;

/* The canvas's, as the views of planes.h are. */
const lk_segments *lk_canvas_segments(lk_canvas *canvas);
