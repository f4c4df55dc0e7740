#pragma once

#include <stddef.h>

/* The two-sided p-value of the difference between the means of paired scores. Always the same for
 * the same scores. */
double lk_randomisation_test(const double *a, const double *b, size_t count);
