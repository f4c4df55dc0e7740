/* Subsequence dynamic time warping. */
#pragma once

#include "kernel/spectrum.h"

#include <stdint.h>

enum {
    LK_WARP_FRAMES = 256,
};

/* A run of frames, each a unit vector or zero. */
typedef struct {
    alignas(64) float values[2 * LK_CEPSTRA][LK_WARP_FRAMES];
    size_t dimensions, frames;
} lk_trajectory;

typedef struct {
    float cost;   /* for each frame of the query */
    size_t start; /* the frame that the query's first is matched with */
} lk_alignment;

typedef struct {
    /* From the first `frames` values of LK_CEPSTRA rows that are `stride` apart, and if asked from
     * their slopes too. There is at least one frame. */
    void (*trace)(const int8_t *cepstra, size_t stride, size_t frames, bool slopes,
                  lk_trajectory *out);
    /* The stretch of `within` that all of `query` fits best. They have the same dimensions. */
    lk_alignment (*align)(const lk_trajectory *query, const lk_trajectory *within, float penalty);
} lk_warp_kernels;

LK_DECLARE_KERNELS(warp)
