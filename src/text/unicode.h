/* From bytes as people save them to UTF-8, and from UTF-8 to a form fit for comparing. */
#pragma once

#include <glib.h>

/* Valid UTF-8, whatever the bytes. A byte order mark decides the encoding. Without one, bytes that
 * are UTF-8 are taken as that, and others as `charset`, or Windows-1252 if that is NULL or fails.
 * A `charset` of UTF-16 is always believed. The text ends at its first zero. */
char *lk_decode(const void *bytes, size_t size, const char *charset);

/* Turns each run of white space and control characters into a space, and trims the ends. */
char *lk_squeeze(char *text);

/* Appends a character in lower case and without its accents: É is e, ß is ss, ﬁ is fi. */
void lk_fold_character(GString *out, gunichar character);

/* The same for any bytes, squeezed. Names that people take for the same fold alike. */
char *lk_fold(const char *text);
