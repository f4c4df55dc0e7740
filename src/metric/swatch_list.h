/* A wish for colours, as people type it: "navy:60%,#fc0". */
#pragma once

#include "metric/swatches.h"

/* An array of `count` swatches, for g_free. */
lk_swatch *lk_read_swatches(const char *text, size_t *count, lk_error *error);
