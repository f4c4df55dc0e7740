#pragma once

#include "likeness.h"

/* Prints the tags of `paths`, or of all files if there are none: with `each`, a line for each file,
 * tag and user, or else a line for each tag with how many images have it. */
bool lk_print_tags(lk_index *index, const char *const *paths, bool each, lk_error *error);
