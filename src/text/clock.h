/* Times as a wall clock shows them: seconds from 1970-01-01 00:00 on that clock, in no time zone.
 * A photo taken at half past midnight has the same number wherever it is searched. */
#pragma once

#include <stdint.h>

#define LK_NO_TIME INT64_MIN

/* Reads a year, then as much of month, day, hour, minute and second as there is, with or without
 * marks between them: 2019, 2019-7, 2019:07:04 09:30:00, 20190704T0930. Gives the start of that
 * period, or LK_NO_TIME. `rest`, unless NULL, is set to what follows. */
int64_t lk_clock_parse(const char *text, const char **rest);

/* What this machine's clock showed at a Unix time. */
int64_t lk_clock_local(int64_t unix_seconds);

/* As in 2019-07-04T09:30:00. */
char *lk_clock_format(int64_t time);
