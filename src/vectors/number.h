/* Floats as decimal text, in any locale, several times faster than the C library reads and writes
 * them. Whatever is written reads back as the same float. */
#pragma once

#include <glib.h>

/* Reads the number at `text`, whose decimal point is `mark`, and returns its end, or NULL if there
 * is none. May look at LK_LINE_PADDING bytes past the end. A number out of range gives infinity. */
const char *lk_scan_number(const char *text, char mark, float *value);

/* Whether `length` bytes hold exactly `count` numbers, with a `separator` between each two. */
bool lk_scan_numbers(const char *text, size_t length, char separator, char mark, float *values,
                     size_t count);

/* Appends a finite value, with few digits if few will do. */
void lk_append_number(GString *text, float value);
