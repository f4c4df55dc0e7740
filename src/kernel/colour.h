/* From sRGB to other colour spaces. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

/* Turns `count` interleaved pixels into three planes of `count` floats that lie end to end. */
typedef void (*lk_colour_kernel)(const uint8_t *rgb, size_t count, float *planes);

typedef struct {
    lk_colour_kernel luv, lab; /* under D65, with L* from 0 to 100 */
    /* CIELAB with chroma C changed to 3.6 C / √(1 + C/10); a and b stay within ±128. For telling
     * what a photo shows, hue counts for more than lighting, and the step from grey to a tint for
     * more than one as long between two vivid colours. */
    lk_colour_kernel toned;
} lk_colour_kernels;

LK_DECLARE_KERNELS(colour)
