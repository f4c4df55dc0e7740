/* Objects that are costly to make, put by between uses. Any thread may take and give. */
#pragma once

#include <glib.h>

typedef struct {
    guint most;
    GDestroyNotify free;
    GMutex lock;
    GQueue idle;
} lk_spares;

/* The one given last, whose memory is the warmest; or NULL. */
static inline void *lk_spares_take(lk_spares *spares)
{
    g_mutex_lock(&spares->lock);
    void *spare = g_queue_pop_head(&spares->idle);
    g_mutex_unlock(&spares->lock);
    return spare;
}

static inline void lk_spares_give(lk_spares *spares, void *spare)
{
    g_mutex_lock(&spares->lock);
    g_queue_push_head(&spares->idle, spare);
    void *surplus = spares->idle.length > spares->most ? g_queue_pop_tail(&spares->idle) : nullptr;
    g_mutex_unlock(&spares->lock);
    if (surplus)
        spares->free(surplus);
}

static inline void lk_spares_clear(lk_spares *spares)
{
    g_queue_clear_full(&spares->idle, spares->free);
    g_mutex_clear(&spares->lock);
}
