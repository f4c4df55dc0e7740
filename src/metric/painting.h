/* The distance from a rough painting to a picture's layout. */
#pragma once

#include "metric/screened.h"

enum {
    LK_PATTERN_GRID = 12,
    LK_PATTERN_SIZE = 3 * LK_PATTERN_GRID * LK_PATTERN_GRID,
    LK_TINT_GRID = 6,
    LK_TINT_SIZE = 3 * LK_TINT_GRID * LK_TINT_GRID,
    LK_TINT_ROOM = LK_PADDED(LK_TINT_SIZE),
    LK_DRIFT = 2, /* half cells of the pattern by which a painting may be off, each way */
    LK_POSES = (2 * LK_DRIFT + 1) * (2 * LK_DRIFT + 1),
    LK_FULL_WEIGHT = 64,
};

/* The descriptor of the method paint. Each cell has lightness, red-green and yellow-blue. */
typedef struct {
    float pattern[LK_PATTERN_SIZE]; /* how cells differ from those around; at most of length 1 */
    float tints[LK_TINT_SIZE];      /* their colours; black to white is 100 steps */
} lk_colour_layout;

/* A layout in steps, with its pattern in each pose. */
typedef struct {
    int16_t patterns[LK_POSES][LK_PATTERN_SIZE];
    int16_t tints[LK_TINT_ROOM];
    int16_t weights[LK_TINT_ROOM]; /* of the tints, up to LK_FULL_WEIGHT */
    float total_weight;            /* not 0 */
    float painted;                 /* the share of the canvas that has paint */
} lk_painting;

/* From an lk_painting to lk_colour_layouts. */
extern const lk_metric lk_metric_painting;
