/* What the `keypoints` method stores of a picture, and how two such are matched. */
#pragma once

#include "metric/consensus.h"
#include "metric/metric.h"

enum {
    LK_STARS = 160,      /* the most keypoints that are stored */
    LK_CHART_SIDE = 224, /* they lie on the chart: the picture resized to this longer side */
    LK_SUBPIXELS = 64,
    LK_DOUBTS = 4,
};

/* The signs of a patch's cosine transform: bit 8 v + u is set if term (u, v) is positive. */
typedef uint64_t lk_signature;

/* The bits that flip when a patch is mirrored about its keypoint's arm. */
#define LK_ODD_TERMS UINT64_C(0xff00ff00ff00ff00)
/* The 32 slowest terms that a keypoint's direction leaves free. They change least in a copy. */
#define LK_KEY_TERMS UINT64_C(0x0003070f1f3f7f7c)

typedef struct {
    int16_t x, y, arm_x, arm_y; /* an lk_keypoint, in LK_SUBPIXELS */
    uint8_t doubts[LK_DOUBTS];  /* the key terms nearest to zero */
} lk_star;

typedef struct {
    lk_signature whole; /* of the picture as one patch; 0 if it is blank */
    lk_signature signatures[LK_STARS];
    lk_star stars[LK_STARS]; /* the best first */
    uint32_t count;
    uint16_t width, height; /* of the chart */
} lk_constellation;

/* What an aligned descriptor holds; a blank picture if it is not sound. */
const lk_constellation *lk_constellation_in(lk_descriptor descriptor);

/* Pairs keypoints with those most like them, none twice, surest first; counts the pairs. */
size_t lk_constellation_match(const lk_constellation *from, const lk_constellation *to,
                              lk_match matches[LK_STARS]);

/* For lk_consensus_find: how closely matches agree in a copy, and in another view. */
extern const lk_consensus_rules lk_copy_rules, lk_view_rules;
