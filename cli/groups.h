/* Showing duplicates: as JSON, as tables on a terminal, or as plain names. */
#pragma once

#include "likeness.h"

/* Both end with a summary on standard error. */
void lk_print_groups(const lk_dupes *dupes);
void lk_print_spare(const lk_dupes *dupes);
