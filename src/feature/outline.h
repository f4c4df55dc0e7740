/* The query side of the method outline. */
#pragma once

#include "feature/method.h"
#include "metric/drawing.h"

/* `ink` is from lk_lift_ink. The canvas is used up. */
void lk_read_line_drawing(lk_canvas *canvas, const lk_image *ink, lk_line_drawing *drawing);
