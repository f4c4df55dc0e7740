/* Pixels as a decoder leaves them: perhaps shrunk, but in the file's own colours and direction. */
#pragma once

#include "kernel/resample.h"

#include <glib.h>

/* The value is the number of channels. */
typedef enum {
    LK_GREY = 1,
    LK_RGB = 3,
    LK_CMYK = 4, /* 0 is no ink */
} lk_colour_model;

typedef struct {
    int width, height;
} lk_size;

/* Plain data, for it also crosses from the decoder's process. */
typedef struct {
    lk_size original; /* as stored, before any turn */
    lk_size size;
    int shrink; /* a pixel spans this many of the original each way; 0 if resized freely */
    lk_colour_model colours;
    int alpha;       /* 1 if a last channel holds opacity, by which the others are multiplied */
    int orientation; /* as in EXIF; anything outside 2 to 8 means upright */
    int sequence;    /* 1 if other frames or pages follow */
    char warning[200];
} lk_layout;

typedef struct {
    lk_layout layout;
    uint8_t *pixels; /* interleaved, with no padding */
    GBytes *profile; /* ICC, or NULL */
} lk_raster;

void lk_raster_clear(lk_raster *raster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_raster, lk_raster_clear)

static inline size_t lk_area(lk_size size)
{
    return (size_t)size.width * (size_t)size.height;
}

static inline int lk_channels(const lk_layout *layout)
{
    return (int)layout->colours + layout->alpha;
}

/* Sets the size to that of the original shrunk `shrink` times, part pixels included. */
static inline void lk_layout_shrink(lk_layout *layout, int shrink)
{
    layout->shrink = shrink;
    layout->size = (lk_size){(layout->original.width - 1) / shrink + 1,
                             (layout->original.height - 1) / shrink + 1};
}

/* The same shape, shrunk if need be to fit `box`, and never under a pixel. */
lk_size lk_size_within(lk_size size, lk_size box);

/* Shrinks the raster if need be to fit `box`. */
void lk_raster_fit(lk_raster *raster, lk_size box);

/* Runs the resize kernel with scratch space of its own. */
void lk_resize(const lk_resampling *job);
