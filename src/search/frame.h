/* What the route fast measures vectors against: a rotation, and the centres of clusters. */
#pragma once

#include "cluster/points.h"
#include "search/space.h"

typedef struct {
    lk_space space;
    size_t width;      /* of a rotated vector */
    uint64_t identity; /* a hash of the rest */
    const float *origin, *zeros, *factors;
    lk_matrix centres; /* rotated */
    lk_targets targets;
} lk_frame;

/* The name of a file that goes with the frame of this space. */
char *lk_frame_file(lk_space space, const char *what);

/* From the cache, which the corpus keeps. A frame is made from a sample, and serves until the
 * corpus has doubled. False after a failure. */
bool lk_frame_open(lk_corpus *corpus, lk_space space, lk_frame *frame);

/* Up to LK_TILE vectors, as a frame sees them. */
typedef struct {
    const lk_frame *frame;
    float *rotated; /* a row for each */
    float *squares; /* a row for each of squared distances to the centres, `targets.stride` long */
    float *scratch; /* room for two rotated vectors */
    char *points;
} lk_bearings;

lk_bearings lk_bearings_start(const lk_frame *frame);
void lk_bearings_clear(lk_bearings *bearings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_bearings, lk_bearings_clear)

/* Rotates a vector into place `n`. False if it has no direction; it is then put far from all. */
bool lk_bearings_add(lk_bearings *bearings, size_t n, const float *vector);

/* Fills in the squares. */
void lk_bearings_take(lk_bearings *bearings);
