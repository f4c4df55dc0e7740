/* Ranked results, as JSON, as bare names in a pipe, or as a table with thumbnails on a terminal. */
#pragma once

#include "json.h"
#include "terminal/graphics.h"

/* clang-format off */
#define LK_THUMBNAILS_OPTION(target) \
    {"thumbnails", 0, "KIND", "how to draw on a terminal: auto (the default), kitty, iterm, " \
     "sixel, blocks or none", .text = (target)}
/* clang-format on */

typedef struct {
    lk_index *index;
    const lk_graphics *graphics; /* NULL for no thumbnails */
    bool batch;                  /* there are several answers to tell apart */
    size_t printed;
} lk_answer_printer;

void lk_print_answer(lk_answer_printer *printer, const lk_results *results);

/* Keeps a failed query's place in a batch, so that the n-th answer is the n-th query's. */
void lk_print_no_answer(lk_answer_printer *printer, const char *query, const lk_error *failure);

/* These add members to an object that is open: a hit's, and all of an answer's but its hits. */
void lk_json_hit(lk_json *json, const lk_hit *hit);
void lk_json_answer(lk_json *json, const lk_results *results);
