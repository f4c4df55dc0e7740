/* Showing any bytes to a person. */
#pragma once

#include <stddef.h>

/* UTF-8 that stays on its line and sends a terminal no commands. Control characters, those that
 * reorder text, and bytes that are not UTF-8 are spelled as in C: \n, \x1B, \u202E, \xE9. */
char *lk_escape(const char *bytes);

/* How many cells of a terminal escaped text takes. */
size_t lk_cell_count(const char *text);

/* Escaped text, cut short with an ellipsis if it takes more than `cells`. */
char *lk_shorten(const char *text, size_t cells);
