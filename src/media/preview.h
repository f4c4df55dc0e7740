/* The working image as the catalogue stores it. */
#pragma once

#include "base/image.h"

GBytes *lk_jpeg_encode(const lk_image *image, int quality, lk_error *error);
GBytes *lk_preview_encode(const lk_image *image, lk_error *error);

/* Shrunk if need be to fit `width` by `height`. */
lk_image *lk_preview_decode(const void *bytes, size_t size, int width, int height, lk_error *error);
