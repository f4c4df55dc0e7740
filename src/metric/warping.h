/* How well a short utterance fits somewhere in a longer one. */
#pragma once

#include "kernel/warp.h"
#include "metric/metric.h"

enum {
    LK_UTTERANCE_RATE = 50 /* frames a second */
};

/* A descriptor ends after its last value, so its size gives the number of frames. */
typedef struct {
    uint8_t lead; /* frames of silence that were left out before the first */
    int8_t cepstra[LK_CEPSTRA * LK_WARP_FRAMES]; /* one coefficient after another */
} lk_utterance;
