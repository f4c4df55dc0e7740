/* A few places for one kind of work, given out in the order of arrival. */
#pragma once

#include <glib.h>

/* With `vacant` set and the rest zeroed, it is ready. */
typedef struct {
    unsigned vacant;
    GMutex lock;
    GQueue waiting;
} lk_lane;

void lk_lane_enter(lk_lane *lane);
void lk_lane_leave(lk_lane *lane);
