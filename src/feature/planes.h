/* The views of an image that methods share. All show it stretched to one small square, and all are
 * the canvas's (see canvas.h). */
#pragma once

#include "feature/canvas.h"

enum {
    LK_SIDE = 128,
    LK_AREA = LK_SIDE * LK_SIDE,
};

typedef struct {
    float channel[3][LK_AREA]; /* in the ranges that kernel/colour.h gives */
} lk_colours;

/* sRGB, three bytes a pixel. */
const uint8_t *lk_canvas_rgb(lk_canvas *canvas);

const lk_colours *lk_canvas_luv(lk_canvas *canvas);
const lk_colours *lk_canvas_toned(lk_canvas *canvas);

/* Lightness, L*, from 0 to 100. */
const float *lk_canvas_grey(lk_canvas *canvas);

enum {
    LK_OCTAVES = 4
};

/* Lightness on a square of side LK_SIDE >> octave. */
const float *lk_canvas_octave(lk_canvas *canvas, int octave);
