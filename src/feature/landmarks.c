#include "feature/landmarks.h"

#include "feature/detector.h"

/* In arms. A cell is then a little wider than Lowe's three, which suits a preview's few pixels. */
constexpr float patch_step = 1.1F;

lk_landmarks *lk_landmarks_of(lk_desk *desk, const lk_image *image, lk_box frame)
{
    lk_desk_clear(desk);
    lk_sheet grey = lk_sheet_fitted(desk, image, LK_LANDMARK_SIDE);
    const lk_pyramid *pyramid = lk_pyramid_build(desk, &grey);
    lk_keypoint points[LK_LANDMARKS];
    lk_landmarks *landmarks = lk_landmarks_new(lk_pyramid_detect(pyramid, LK_LANDMARKS, points));
    landmarks->frame = frame;
    landmarks->extent = (lk_point){(float)grey.width, (float)grey.height};
    for (size_t n = 0; n < landmarks->count; n++) {
        float patch[LK_PATCH_AREA];
        lk_pyramid_patch(pyramid, points[n], patch_step, patch);
        lk_sift()->describe(patch, &landmarks->sifts[n]);
        landmarks->points[n] = points[n];
    }
    return landmarks;
}
