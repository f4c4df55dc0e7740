/* Antialiased resizing of 8-bit samples, by any ratio, up or down. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *source;
    int source_width, source_height;
    size_t source_stride; /* in bytes */
    /* The part to resize, in pixels and fractions of one. An end of 0 is the source's own. */
    double left, top, right, bottom;
    uint8_t *target;
    int width, height;
    size_t stride;
    int channels; /* interleaved, and the same in both */
    bool cubic;   /* sharper and slower */
} lk_resampling;

typedef struct {
    /* How many bytes of scratch space `resize` needs. It does not depend on the pointers. */
    size_t (*scratch_size)(const lk_resampling *job);
    /* `scratch` is aligned as by malloc. Equal sizes give an exact copy. */
    void (*resize)(const lk_resampling *job, void *scratch);
    /* JFIF's full-range Y, Cb and Cr planes to interleaved RGB. */
    void (*ycc_to_rgb)(const uint8_t *y, const uint8_t *cb, const uint8_t *cr, size_t count,
                       uint8_t *rgb);
} lk_resample_kernels;

LK_DECLARE_KERNELS(resample)
