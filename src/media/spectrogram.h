/* The working form of sound, as the working image is of pictures: the power in mel bands, a hundred
 * times a second. */
#pragma once

#include "kernel/spectrum.h"

#define LK_SAMPLE_RATE 16000

enum {
    LK_FRAME_RATE = 100,
    LK_FRAME_HOP = LK_SAMPLE_RATE / LK_FRAME_RATE, /* in samples */
    LK_FRAME_LENGTH = 400,
    LK_MEL_BANDS = LK_MOST_BANDS,
    LK_WINDOW_FRAMES = LK_FRAME_STRIDE,
};

/* The body of a sound's part. Frames past the last hold numbers, but of no meaning. */
typedef struct {
    lk_frame_row power[LK_MEL_BANDS];
    size_t frames; /* from 1 to LK_WINDOW_FRAMES */
    bool whole;    /* the recording has no other window */
} lk_spectrogram;

/* Starts an analyser with no bands, for frames of `length` samples that are not tapered. */
void lk_analyser_start(lk_analyser *analyser, int length);

/* Gives a frame's mel bands. */
const lk_analyser *lk_mel_analyser(void);

/* The mel-frequency cepstral coefficients of `count` bands, by the orthonormal cosine transform.
 * `floor`, above 0, is added to each power. */
void lk_cepstra(const lk_frame_row *power, int count, size_t frames, float floor,
                lk_frame_row out[LK_CEPSTRA]);

/* Sums `count` bands for each frame, and returns the greatest sum, which is above 0. */
float lk_energies(const lk_frame_row *power, int count, size_t frames, lk_frame_row out);
