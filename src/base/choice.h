/* Finding a method, metric or route by name. Each begins with an lk_choice, so one look-up, and one
 * way to say that a name is wrong, serves all their tables. */
#pragma once

#include "likeness.h"

/* The n-th entry of a table, or NULL past the last. */
typedef const lk_choice *(*lk_choices)(size_t n);

/* The entry called `name`, in any letter case. The error lists the valid names of this `noun`. */
const void *lk_choose(lk_choices choices, const char *noun, const char *name, lk_error *error);
