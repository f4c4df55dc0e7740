/* A sheet is a small file of the cache that is read whole and changed in place. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* What was last saved at `path` with this `origin`, or NULL if that is missing, torn or damaged.
 * `path` may be NULL here and below, for a cache that is nowhere. */
GBytes *lk_sheet_load(const char *path, uint64_t origin);

/* Writes the pages that differ from the file's. Nothing is said if the cache cannot be written. */
void lk_sheet_save(const char *path, uint64_t origin, const void *contents, size_t size);
