/* Vectors laid out for kernel/product.h, and the distances between two sets of them. */
#pragma once

#include "kernel/product.h"

#include <glib.h>

/* Borrowed rows of floats that lie end to end. */
typedef struct {
    const float *values;
    size_t count, width;
} lk_matrix;

static inline const float *lk_matrix_row(lk_matrix matrix, size_t row)
{
    return matrix.values + row * matrix.width;
}

typedef struct {
    lk_matrix source;
    float *origin; /* amid the rows, so that 16 bits are spent on how they differ */
    char *records; /* an lk_point a row, and zeros to the end of the last tile */
} lk_points;

/* `source` has at least one row, and must outlast the points. */
lk_points *lk_points_new(lk_matrix source, unsigned threads);
void lk_points_free(lk_points *points);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_points, lk_points_free)

static inline lk_point *lk_point_at(const lk_points *points, size_t row)
{
    return (lk_point *)(points->records + row * lk_point_size(points->source.width));
}

/* What points are compared with. */
typedef struct {
    size_t count, width;
    size_t stride; /* `count`, rounded up to whole panels */
    lk_panel *panels;
} lk_targets;

lk_targets *lk_targets_new(lk_matrix source, const float *origin);
void lk_targets_free(lk_targets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_targets, lk_targets_free)

/* Fills LK_TILE rows of `targets->stride` squared distances. */
void lk_targets_measure(const lk_targets *targets, const lk_point *tile, float *squares);

/* Receives the squared distances from one point to every target. */
typedef void (*lk_squares_fn)(size_t row, const float *squares, void *context);

/* Calls `visit` for each of the first `count` points, in any order and on any of the threads. The
 * targets were made with these points' origin. */
void lk_points_compare(const lk_points *points, size_t count, const lk_targets *targets,
                       unsigned threads, lk_squares_fn visit, void *context);
