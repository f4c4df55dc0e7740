#pragma once

#include "likeness.h"

/* With their counts, the largest first. */
bool lk_print_categories(lk_index *index, lk_error *error);
