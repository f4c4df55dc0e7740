/* Allocating an lk_image. */
#pragma once

#include "likeness.h"

#include <glib.h>

/* The pixels are not cleared. */
lk_image *lk_image_new(int width, int height);

lk_image *lk_image_copy(const lk_image *image);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_image, lk_image_free)
