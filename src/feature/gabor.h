/* The descriptor of the method `gabor`. */
#pragma once

#include "feature/planes.h"

enum {
    LK_GABOR_ORIENTATIONS = 6
};

typedef struct {
    float mean, deviation;
} lk_energy;

typedef lk_energy lk_gabor[LK_OCTAVES][LK_GABOR_ORIENTATIONS];
