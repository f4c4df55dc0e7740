/* VisualRank: how central each picture is among those that show the same things. */
#pragma once

#include "search/links.h"

enum {
    LK_MOST_RANKED = 10000, /* pictures in one set */
};

/* NULL stands for the usual alpha. */
bool lk_visualrank_check(const double *alpha, lk_error *error);

/* Writes the rank of each of `count` pictures. `jump` weighs where the walk starts again; NULL is
 * evenly. Copies count as one picture and all get its rank; the ranks then sum to 1. False if
 * the links are too few to say anything, and the ranks are only the chances of a jump. */
bool lk_visualrank(const GArray *links, const double *jump, const double *alpha, size_t count,
                   double *ranks);
