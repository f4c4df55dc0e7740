/* The query side of the method paint. */
#pragma once

#include "metric/painting.h"

/* Pixels that `opacity`, which may be NULL, shows as mostly clear stand for anything. False if all
 * are. */
bool lk_read_painting(const lk_image *image, const lk_image *opacity, lk_painting *painting);
