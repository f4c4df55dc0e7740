/* The inside of the method `look`, for the tool that makes its constants. */
#pragma once

#include "feature/gabor.h"
#include "feature/palette.h"
#include "feature/shape.h"

enum {
    LK_LOOK_GRID = 4,
    LK_PATTERNS = 59,
    LK_LOOK_BLOCKS = 7,
};

/* What is measured of an image, before it is compared with a typical photograph. A grid holds its
 * left half plus the mirror image of its right, since left and right say little about a scene. */
typedef struct {
    lk_palette palette;
    float layout[3][LK_LOOK_GRID][LK_LOOK_GRID / 2][2]; /* mean and deviation of L*, u* and v* */
    float outlines[LK_SHAPE_GRID][LK_SHAPE_GRID / 2][LK_SHAPE_ORIENTATIONS];
    float patterns[LK_PATTERNS];
    lk_gabor gabor;
} lk_look_parts;

void lk_measure_look(lk_canvas *canvas, lk_look_parts *parts);

/* A run of floats in lk_look_parts. */
typedef struct {
    const char *name;
    size_t first, count;
    size_t axes; /* how many of its principal axes are damped */
    float weight;
} lk_look_block;

extern const lk_look_block lk_look_blocks[LK_LOOK_BLOCKS];

/* For each block in turn, `count` floats for its centre and as many for each of its axes. An axis
 * has the length that makes x - (x·a) a the damped x. */
extern const float lk_look_constants[];
