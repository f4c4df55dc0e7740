#pragma once

#include <glib.h>

/* Holds a GMutex to the end of the block. */
#define LK_LOCK(mutex) [[maybe_unused]] g_autoptr(GMutexLocker) held = g_mutex_locker_new(mutex)
