/* Sets of image regions, and the earth mover's distance between them. */
#pragma once

#include "kernel/transport.h"
#include "metric/metric.h"

enum {
    LK_WHOLE_WEIGHT = 1 << 15, /* what the weights of an image's regions add up to */
    LK_REGION_CAP = 120,       /* regions further apart than this are simply unlike */
    LK_REGION_WORDS = 4,
    LK_IMAGE_WORDS = 16,
};

typedef struct {
    lk_piles piles; /* values are scaled so that plain L1 compares two regions */
    uint64_t region_bits[LK_PILES][LK_REGION_WORDS];
    uint64_t image_bits[LK_IMAGE_WORDS];
} lk_regions;

/* lk_metric_emd with Hamming distances between the regions' bits in place of their values. It
 * orders images roughly alike, on a scale of its own. */
extern const lk_metric lk_metric_region_bits;

/* Hamming distances between image bits: rougher still. */
extern const lk_screen lk_screen_image_bits;
