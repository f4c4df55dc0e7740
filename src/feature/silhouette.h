/* The form of whatever stands on a plain background. */
#pragma once

#include "feature/canvas.h"

enum {
    LK_INVARIANTS = 7
};

/* Measures that do not change as the foreground is moved, scaled, turned or mirrored. None is
 * negative, and all are 0 if the background is not plain or nothing stands on it. */
void lk_silhouette(lk_canvas *canvas, float invariants[LK_INVARIANTS]);
