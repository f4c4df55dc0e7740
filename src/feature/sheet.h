/* Making and smoothing the grey pictures of kernel/sheets.h. */
#pragma once

#include "base/desk.h"
#include "base/image.h"
#include "kernel/sheets.h"

/* Uncleared. `width` is at most LK_WIDEST_SHEET. */
lk_sheet lk_sheet_new(lk_desk *desk, int width, int height);

/* The luma of `image`, from 0 to 255, resized to `width` by `height`. */
lk_sheet lk_sheet_of(lk_desk *desk, const lk_image *image, int width, int height);

/* The same in the image's own shape, shrunk or enlarged to have a longer side of `side`. */
lk_sheet lk_sheet_fitted(lk_desk *desk, const lk_image *image, int side);

/* A copy under a Gaussian blur whose deviation is `sigma` pixels, up to 3. */
lk_sheet lk_sheet_blurred(lk_desk *desk, const lk_sheet *sheet, float sigma);

/* A sheet that shows what `map` takes each of its pixels to in `sheet`. */
lk_sheet lk_sheet_warped(lk_desk *desk, const lk_sheet *sheet, lk_affine map, int width,
                         int height);
