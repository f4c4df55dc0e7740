/* The table of built-in methods, the default first. The line X(name) stands for the
 * `lk_method_name` that name.c defines, and has that file built, unless it names another. */
#pragma once

#include "feature/method.h"

/* clang-format off */
#define LK_EACH_METHOD(X) \
    X(look) \
    X(moments) \
    X(gabor) \
    X(edges) \
    X(shape) \
    X(wavelet) \
    X(histogram) \
    X(regions) \
    X(keypoints) \
    X(paint) \
    X(outline) \
    X(mesh) \
    X(dinov2) /* in learned.c */ \
    X(clip) /* in learned.c */ \
    X(sound) \
    X(speech) \
    /* end of the list */
/* clang-format on */

#define LK_DECLARE_METHOD(name) extern const lk_method lk_method_##name;
LK_EACH_METHOD(LK_DECLARE_METHOD)
