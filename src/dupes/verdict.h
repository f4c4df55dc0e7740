/* Whether two pictures are copies of one, and what was done to them. */
#pragma once

#include "base/desk.h"
#include "base/image.h"
#include "dupes/margin.h"

typedef enum {
    LK_UNRELATED,
    LK_SIMILAR, /* other shots of one scene */
    LK_COPY,
} lk_kinship;

typedef enum {
    LK_PIXELS_DIFFER,
    LK_PIXELS_UNTESTED, /* only a full decode can tell */
    LK_PIXELS_SAME,
} lk_pixels;

/* What is true of one of the two. */
typedef struct {
    uint8_t margin; /* lk_margin */
    bool painted, greyed;
} lk_side;

/* Plain data with no padding, for it is kept in the cache. All but the kinship is of copies alone.
 */
typedef struct {
    float scale;     /* pixels of the second preview to one of the first */
    uint8_t kinship; /* lk_kinship */
    uint8_t pixels;  /* lk_pixels */
    bool mirrored, rotated, recoloured;
    bool overlaid; /* even if neither side is known to be the painted one */
    bool drawn;    /* much of it is quite flat, as in a screenshot */
    uint8_t unused[3];
    lk_side sides[2];
} lk_verdict;

/* Judges two previews, given a map that takes the first near its place in the second. Says LK_COPY
 * or LK_UNRELATED. */
lk_verdict lk_verify(lk_desk *desk, const lk_image *first, const lk_image *second, lk_affine guess);

/* The same verdict with the two pictures exchanged. */
lk_verdict lk_verdict_reversed(lk_verdict verdict);
