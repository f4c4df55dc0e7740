/* Lists of file names: one a line or, under -0, each ended by NUL. */
#pragma once

#include "likeness.h"

#include <glib.h>

/* Adds the names in `file` ("-" is standard input) to `names`, which must free with g_free, and
 * their line numbers to `lines`, an array of size_t that may be NULL. Empty lines, stray spaces
 * and a byte order mark are dropped. A list with no names is an error. */
bool lk_read_name_list(const char *file, GPtrArray *names, GArray *lines, lk_error *error);

/* What messages call `file`. */
const char *lk_name_list_title(const char *file);
