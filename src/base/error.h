/* Reporting failure through an lk_error. Every function here accepts a NULL error. */
#pragma once

#include "likeness.h"

#include <glib.h>

void lk_set_error(lk_error *error, lk_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets "<formatted text>: <what errno says>". */
void lk_set_errno(lk_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts "<formatted text>: " before the message already there. */
void lk_prefix_error(lk_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same three as expressions that are false, for `return lk_fail(...)`. */
#define lk_fail(...) (lk_set_error(__VA_ARGS__), false)
#define lk_fail_errno(...) (lk_set_errno(__VA_ARGS__), false)
#define lk_fail_within(...) (lk_prefix_error(__VA_ARGS__), false)

/* Hands `cause` on as `error`, and is false. */
static inline bool lk_fail_as(lk_error *error, const lk_error *cause)
{
    if (error)
        *error = *cause;
    return false;
}
