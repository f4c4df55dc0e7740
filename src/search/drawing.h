/* Showing how the method "regions" cuts up a picture. */
#pragma once

#include "base/image.h"

/* Each region of a working image, outlined and filled with its mean colour. `count` may be NULL. */
lk_image *lk_regions_drawn(const lk_image *image, size_t *count);
