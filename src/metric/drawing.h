/* The distance from a line drawing to a picture's outline. */
#pragma once

#include "metric/metric.h"

enum {
    LK_OUTLINE_GRID = 7,
    LK_OUTLINE_BINS = 9,
    LK_OUTLINE_SIZE = LK_OUTLINE_BINS * LK_OUTLINE_GRID * LK_OUTLINE_GRID,
    LK_SLANTS = 5,
};

/* The descriptor of the method outline. */
typedef struct {
    float votes[LK_OUTLINE_SIZE]; /* a grid for each orientation; of length 1 in all */
    float proportions;            /* rises with the frame's width over its height; 0 for a square */
} lk_edge_layout;

/* The two things that a drawing may show. */
typedef struct {
    lk_edge_layout thing[LK_SLANTS]; /* the strokes alone, at several slants */
    lk_edge_layout scene;            /* the whole page */
} lk_line_drawing;

/* From an lk_line_drawing to lk_edge_layouts. */
extern const lk_metric lk_metric_drawing;
