/* Finding a picture's landmarks. */
#pragma once

#include "base/desk.h"
#include "base/image.h"
#include "metric/landmarks.h"

/* Clears `desk`. */
lk_landmarks *lk_landmarks_of(lk_desk *desk, const lk_image *image, lk_box frame);
