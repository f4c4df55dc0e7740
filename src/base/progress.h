/* Telling the caller how far a long job has come. */
#pragma once

#include "base/error.h"

typedef struct {
    lk_progress_fn report; /* may be NULL */
    void *context;
    lk_progress state;
} lk_meter;

static inline void lk_meter_start(lk_meter *meter, const char *stage, uint64_t total)
{
    meter->state = (lk_progress){stage, 0, total};
}

/* Fails if the caller asks to stop. Threads must take turns. */
static inline bool lk_meter_reach(lk_meter *meter, uint64_t done, lk_error *error)
{
    meter->state.done = done;
    return !meter->report || meter->report(&meter->state, meter->context) ||
           lk_fail(error, LK_ERROR_CANCELLED, "stopped while %s; run it again to go on",
                   meter->state.stage);
}

static inline bool lk_meter_step(lk_meter *meter, lk_error *error)
{
    return lk_meter_reach(meter, meter->state.done + 1, error);
}
