/* One line on standard error, redrawn in place. It shows only on a terminal, without --quiet. */
#pragma once

#include "likeness.h"

#include <glib.h>

typedef struct {
    bool enabled, visible;
    char stage[64];
    double drawn_at, stage_began; /* in seconds */
    uint64_t done_at_first;
} lk_progress_bar;

lk_progress_bar lk_progress_bar_start(void);

/* Cheap enough to call for every file. */
void lk_progress_bar_show(lk_progress_bar *bar, const lk_progress *progress);

void lk_progress_bar_erase(lk_progress_bar *bar);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_progress_bar, lk_progress_bar_erase)
