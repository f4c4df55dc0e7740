/* The clues of a search, from the command line. Any of them may end in a weight: "beach.jpg^2". */
#pragma once

#include "command.h"

/* Each is NULL unless its option was given. */
typedef struct {
    GPtrArray *words;
    GPtrArray *colours, *sketches, *unlike;
    const char *box;
} lk_clue_settings;

extern lk_clue_settings lk_clues_given;

/* clang-format off */
#define LK_CLUE_OPTIONS \
    {"box", 0, "X,Y,W,H", "only this part of the first FILE, in pixels", \
     .text = &lk_clues_given.box}, \
    {"text", 0, "WORDS", "described by these words; a \"phrase\" must match, a -word must not", \
     .list = &lk_clues_given.words}, \
    {"color", 0, "COLOR[:SHARE],...", "with these colours, as in navy:60%,ffcc00", \
     .list = &lk_clues_given.colours}, \
    {"sketch", 0, "FILE", "like this line drawing or rough painting", \
     .list = &lk_clues_given.sketches}, \
    {"not", 0, "FILE", "unlike this image", .list = &lk_clues_given.unlike}
/* clang-format on */

/* A copy of `typed` without its weight, which multiplies the clue's. `option` is for messages. */
char *lk_weigh_clue(const char *option, const char *typed, lk_clue *clue, lk_error *error);

/* Reads "X,Y,WIDTH,HEIGHT". */
bool lk_read_box(const char *typed, lk_box *box);

/* The lk_clues for `examples`, which ends with NULL, and for the options. The array owns their
 * texts. */
GArray *lk_gather_clues(const char *const *examples, lk_error *error);

static inline lk_query lk_query_of(const GArray *clues)
{
    return (lk_query){.clues = (const void *)clues->data, .clue_count = clues->len};
}
