/* A sound's preview: its outline over time, gathered in fixed space whatever its length. */
#pragma once

#include "media/reader.h"

/* Zeroed, it is ready. */
typedef struct {
    float energies[2 * LK_WORKING_SIDE]; /* each the sum of `1 << scale` steps' */
    size_t steps;
    unsigned scale;
} lk_waveform;

/* Adds the energy of the next of some equal steps of time. */
void lk_waveform_add(lk_waveform *waveform, float energy);

lk_image *lk_waveform_draw(const lk_waveform *waveform);
