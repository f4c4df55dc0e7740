/* Writing pictures for people to look at. */
#pragma once

#include "likeness.h"

bool lk_png_write(const lk_image *image, const char *path, lk_error *error);
