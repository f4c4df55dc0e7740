/* Statistics of an image's colours, on the square of planes.h. */
#pragma once

#include "feature/canvas.h"

enum {
    LK_FINE_COLOURS = 3 * 7 * 7,
    LK_COARSE_COLOURS = 3 * 5 * 5,
};

typedef struct {
    float whole[LK_FINE_COLOURS];    /* the cube root of each colour's share of the image */
    float middle[LK_COARSE_COLOURS]; /* the same for its middle quarter */
    /* The square root of the chance that a pixel of this colour has the same one nearby. */
    float correlogram[LK_COARSE_COLOURS];
} lk_palette;

void lk_measure_palette(lk_canvas *canvas, lk_palette *palette);
