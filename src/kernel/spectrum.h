/* Spectra and cepstra of sound. Frames lie side by side in memory, and each takes one lane. */
#pragma once

#include "kernel/isa.h"

#include <stddef.h>

enum {
    LK_FFT_SIZE = 512,
    LK_FFT_BINS = LK_FFT_SIZE / 2,
    LK_MOST_BANDS = 40,
    LK_FRAME_STRIDE = 512, /* floats from one band or coefficient to the next */
    LK_CEPSTRA = 13,
};

typedef float lk_frame_row[LK_FRAME_STRIDE];

typedef struct {
    float cosine[LK_FFT_BINS], sine[LK_FFT_BINS]; /* of 2 pi k / LK_FFT_SIZE */
    float taper[LK_FFT_SIZE];
    int length; /* of a frame, which is padded with zeros; even */
    int band_count;
    struct {
        int first, end; /* its bins */
    } bands[LK_MOST_BANDS];
    float weights[LK_MOST_BANDS][LK_FFT_BINS];
} lk_analyser;

typedef struct {
    /* The power in each band of LK_LANES frames that start `hop` samples apart. That of frame f
     * goes to out[band][column + f]. */
    void (*bands)(const lk_analyser *analyser, const float *samples, size_t hop, lk_frame_row *out,
                  size_t column);
    /* out[k][f] = Σ basis[k][b] ln(power[b][f] + floor), where `floor` is above 0. `frames` is
     * rounded up to whole lanes. */
    void (*cepstra)(const lk_frame_row *power, int bands, size_t frames, float floor,
                    const float (*basis)[LK_MOST_BANDS], lk_frame_row *out);
} lk_spectrum_kernels;

LK_DECLARE_KERNELS(spectrum)
