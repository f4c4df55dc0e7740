#include "lane.h"

typedef struct {
    GCond called;
    bool admitted;
} waiter;

void lk_lane_enter(lk_lane *lane)
{
    g_mutex_lock(&lane->lock);
    waiter self = {.admitted = lane->vacant > 0};
    if (self.admitted)
        lane->vacant--;
    else
        g_queue_push_tail(&lane->waiting, &self);
    while (!self.admitted)
        g_cond_wait(&self.called, &lane->lock);
    g_mutex_unlock(&lane->lock);
    g_cond_clear(&self.called);
}

/* The place passes straight to the next in line. Were it vacant for a moment, newcomers could take
 * it time after time. */
void lk_lane_leave(lk_lane *lane)
{
    g_mutex_lock(&lane->lock);
    waiter *next = g_queue_pop_head(&lane->waiting);
    if (next) {
        next->admitted = true;
        g_cond_signal(&next->called);
    } else {
        lane->vacant++;
    }
    g_mutex_unlock(&lane->lock);
}
