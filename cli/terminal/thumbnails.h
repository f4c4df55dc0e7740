#pragma once

#include "terminal/graphics.h"

/* Draws the best hits side by side, each above its rank and name: one row, and as many more as fit
 * on the screen together with their table. A hit whose preview cannot be read leaves a gap. */
void lk_print_thumbnails(const lk_graphics *graphics, lk_index *index, const lk_results *results);
