/* A long call into the library, with a progress bar and a clean stop on Ctrl-C. */
#pragma once

#include "terminal/progress_bar.h"

lk_progress_bar lk_watch_begin(void);
void lk_watch_end(lk_progress_bar *bar);

/* An lk_progress_fn whose context is the bar. */
bool lk_watch_progress(const lk_progress *progress, void *bar);
