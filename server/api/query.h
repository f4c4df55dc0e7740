/* A request's clues. A picture is an item or an upload, and never a path. */
#pragma once

#include "request.h"

/* Zeroed, it is empty. */
typedef struct {
    size_t count;
    lk_clue clues[LK_MOST_CLUES];
    /* What the clues point to. */
    char *texts[LK_MOST_CLUES];
    GBytes *uploads[LK_MOST_CLUES];
    lk_box boxes[LK_MOST_CLUES];
} lk_clue_list;

void lk_clue_list_clear(lk_clue_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_clue_list, lk_clue_list_clear)

/* Adds a clue for each parameter that is one, and fails if there is none. */
bool lk_read_query(lk_request *request, lk_clue_list *list);

/* Adds the item or upload that the request's path names. */
bool lk_read_subject(lk_request *request, lk_clue_list *list);
