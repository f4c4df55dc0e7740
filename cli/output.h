/* Results go to standard output, everything else to standard error. */
#pragma once

#include "likeness.h"

#include <glib.h>

/* These write as is: a name meant for people goes through lk_escape first. */
void lk_write(const GString *bytes);
void lk_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* True once a write has failed or the reader has gone, so that more work would be wasted. */
bool lk_output_lost(void);

/* Fails if a write did. A reader that left early, as `head` does, is no failure. */
bool lk_finish_output(lk_error *error);

/* One escaped line on standard error. --quiet silences a remark, but not a complaint. */
void lk_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
void lk_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Complains of each file, with its reason. */
void lk_tell_skipped(lk_notes skipped);

/* Both fill `error` and return false; lk_refuse is for wrong usage. */
bool lk_fail(lk_error *error, lk_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define lk_refuse(error, ...) lk_fail(error, LK_ERROR_USAGE, __VA_ARGS__)

/* The ending that a regular noun takes after `count`. */
static inline const char *lk_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
