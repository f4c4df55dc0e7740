/* What a method sees of the canvas. Whatever it hands out is the canvas's, is computed on first
 * need, and lasts until the next lk_canvas_set. */
#pragma once

#include "base/desk.h"
#include "feature/method.h"

/* The working image itself. */
const lk_image *lk_canvas_image(const lk_canvas *canvas);

/* For a method of another medium: the body of the lk_part. */
const void *lk_canvas_body(const lk_canvas *canvas);

/* Writes something derived from the canvas's image to `out`, and returns the bytes written. */
typedef size_t (*lk_derive_fn)(lk_canvas *canvas, void *out);

/* What `derive` makes of this image, in a buffer of `size` bytes aligned for any vector. */
const void *lk_canvas_derive(lk_canvas *canvas, lk_derive_fn derive, size_t size);

/* Uncleared space, aligned likewise, for the running method or lk_derive_fn alone. It lasts until
 * that returns or asks again. */
void *lk_canvas_scratch(lk_canvas *canvas, size_t size);

/* For work that takes many pieces of space. It is cleared by the next lk_canvas_set. */
lk_desk *lk_canvas_desk(lk_canvas *canvas);
