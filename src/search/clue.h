/* A kind of clue is one file, and one line in clues.c. */
#pragma once

#include "search/inquiry.h"

/* Adds the clue's terms to the inquiry. `weight` is the clue's, checked and never 0. */
typedef bool lk_clue_fn(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error);

lk_clue_fn lk_add_example_clue;
lk_clue_fn lk_add_text_clue;
lk_clue_fn lk_add_colour_clue;
lk_clue_fn lk_add_sketch_clue;

/* Adds every clue of the query. */
bool lk_add_clues(lk_inquiry *inquiry, const lk_query *query, lk_error *error);
