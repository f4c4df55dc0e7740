/* What the neighbourhood of each pixel in a plane (see plane.h) is like. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* Turns vectors (x, y), in place, into lengths and directions. A direction is in turns from the
     * x axis towards the y axis, from 0 to 1. */
    void (*polar)(float *x, float *y, size_t count);
    /* Copies each length that is a peak along its direction, to the nearest eighth of a turn. The
     * rest, and the border, become 0. */
    void (*peaks)(const float *length, const float *direction, size_t side, float *out);
    /* From a plane's four responses to the even and odd parts of a separable complex filter (even
     * and even, even and odd, odd and even, odd and odd; end to end), the magnitudes of its
     * responses to that filter and to its mirror image. They replace the first two planes. */
    void (*magnitudes)(float *planes, size_t area);
    /* For each pixel a bit for each of its eight neighbours, clockwise from the top left, set if
     * that exceeds it by more than `margin`. The border's are 0. */
    void (*patterns)(const float *plane, size_t side, float margin, uint8_t *out);
    /* For each label, how many of the four that lie `distance` away along its row and column are
     * the same. */
    void (*matches)(const uint8_t *labels, size_t side, size_t distance, uint8_t *out);
} lk_texture_kernels;

LK_DECLARE_KERNELS(texture)
