/* From sRGB to other colour spaces. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

/* Turns `count` interleaved pixels into three planes of `count` floats that lie end to end. */
typedef void (*lk_colour_kernel)(const uint8_t *rgb, size_t count, float *planes);

typedef struct {
    lk_colour_kernel luv, lab; /* under D65, with L* from 0 to 100 */
    lk_colour_kernel hsv;      /* each from 0 to 1; hue stays below 1, and is 0 for greys */
} lk_colour_kernels;

LK_DECLARE_KERNELS(colour)
