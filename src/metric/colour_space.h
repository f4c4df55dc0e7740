/* The bins of a colour histogram, and a space in which its quadratic distance is Euclidean. */
#pragma once

#include <stdint.h>

enum {
    LK_SHADES = 6, /* of each of R, G and B */
    LK_COLOUR_BINS = LK_SHADES * LK_SHADES * LK_SHADES,
};

static inline int lk_colour_bin(const uint8_t rgb[3])
{
    return ((rgb[0] * LK_SHADES >> 8) * LK_SHADES + (rgb[1] * LK_SHADES >> 8)) * LK_SHADES +
           (rgb[2] * LK_SHADES >> 8);
}

enum {
    LK_MEAN_AXES = 3, /* the first axes hold the mean colour */
    LK_MOMENT_AXES =
        16, /* with the next they hold the low moments of colour, and most of any gap */
    LK_COLOUR_AXES = 224 /* the bins, rounded up to whole vectors */
};

/* Writes the first `axes` coordinates of a histogram in that space. */
void lk_place_histogram(const float shares[LK_COLOUR_BINS], int axes, float *point);
