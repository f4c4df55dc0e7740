#include "media/gate.h"

#include "base/error.h"

enum {
    MB = 1 << 20,
    BUDGET_MB_PER_CORE = 120, /* enough to decode a phone's HEIC photo */
};

static GMutex turnstile; /* held by the one who is next, so that small decodes cannot starve it */
static GMutex lock;
static GCond room;
static uint64_t budget, in_use;

static void wait_for_room(uint64_t bytes)
{
    g_mutex_lock(&turnstile);
    g_mutex_lock(&lock);
    if (!budget)
        budget = (uint64_t)MIN(g_get_num_processors() * BUDGET_MB_PER_CORE, LK_MAX_DECODE_MB) * MB;
    while (in_use > 0 && in_use + bytes > budget)
        g_cond_wait(&room, &lock);
    in_use += bytes;
    g_mutex_unlock(&lock);
    g_mutex_unlock(&turnstile);
}

bool lk_gate_enter(int width, int height, uint64_t bytes, lk_error *error)
{
    if ((double)width * height > LK_MAX_MEGAPIXELS * 1e6)
        return lk_fail(error, LK_ERROR_LIMIT, "%d x %d pixels is past the limit of %d megapixels",
                       width, height, LK_MAX_MEGAPIXELS);
    if (bytes / MB >= LK_MAX_DECODE_MB)
        return lk_fail(error, LK_ERROR_LIMIT,
                       "%d x %d pixels need %.1f GB to decode, past the limit of %d GB", width,
                       height, (double)bytes / MB / 1024, LK_MAX_DECODE_MB / 1024);
    wait_for_room(bytes);
    return true;
}

void lk_gate_leave(uint64_t bytes)
{
    g_mutex_lock(&lock);
    in_use -= bytes;
    g_cond_signal(&room);
    g_mutex_unlock(&lock);
}
