/* Finding keypoints: places that turn up again when a picture is resized, turned or mirrored. */
#pragma once

#include "feature/sheet.h"
#include "kernel/patch.h"
#include "metric/consensus.h"

/* A picture at every degree of blur. */
typedef struct lk_pyramid lk_pyramid;

/* Keypoints are in the pixels of `grey`, whose size thus sets the finest that can be found. The
 * pyramid is the desk's. */
lk_pyramid *lk_pyramid_build(lk_desk *desk, const lk_sheet *grey);

/* Writes up to `most` keypoints, strong ones spread over the picture first, and counts them. */
size_t lk_pyramid_detect(const lk_pyramid *pyramid, size_t most, lk_keypoint *out);

/* Samples the square about a keypoint, as blurred as the keypoint is large and turned so that its
 * arm points right. Samples are `step` arms apart. */
void lk_pyramid_patch(const lk_pyramid *pyramid, lk_keypoint point, float step,
                      float patch[LK_PATCH_AREA]);
