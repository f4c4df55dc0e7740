/* The limits on one decode, and the gate that keeps large ones from running side by side. */
#pragma once

#include "likeness.h"

enum {
    LK_MAX_MEGAPIXELS = 1000,
    LK_MAX_DECODE_MB = 2048,
};

/* Refuses a picture past the limits. Otherwise waits until `bytes` fit in the process's budget
 * beside the decodes under way, or until there are none. First come, first served. */
bool lk_gate_enter(int width, int height, uint64_t bytes, lk_error *error);
void lk_gate_leave(uint64_t bytes);
