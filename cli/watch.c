#include "watch.h"

#include "interrupt.h"

lk_progress_bar lk_watch_begin(void)
{
    lk_defer_interrupts(true);
    return lk_progress_bar_start();
}

void lk_watch_end(lk_progress_bar *bar)
{
    lk_progress_bar_erase(bar);
    lk_defer_interrupts(false);
}

bool lk_watch_progress(const lk_progress *progress, void *bar)
{
    lk_progress_bar_show(bar, progress);
    return !lk_interrupted();
}
