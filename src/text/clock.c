#include "text/clock.h"

#include <glib.h>
#include <time.h>

static int read_digits(const char **at, int most)
{
    int number = 0;
    for (; most > 0 && g_ascii_isdigit(**at); most--)
        number = 10 * number + *(*at)++ - '0';
    return number;
}

int64_t lk_clock_parse(const char *text, const char **rest)
{
    static const char *const marks[] = {"-:/.", "-:/.", "T _", ":.", ":."};
    const char *at = text;
    int year = read_digits(&at, 4), parts[] = {1, 1, 0, 0, 0};
    if (at - text != 4 || year < 1000)
        return LK_NO_TIME;
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && *at; i++) {
        const char *digits = at + (strchr(marks[i], *at) != nullptr);
        if (!g_ascii_isdigit(*digits))
            break;
        at = digits;
        parts[i] = read_digits(&at, 2);
    }
    if (rest)
        *rest = at;
    if (!g_date_valid_dmy((GDateDay)parts[1], (GDateMonth)parts[0], (GDateYear)year) ||
        parts[2] > 24 || parts[3] > 59 || parts[4] > 60)
        return LK_NO_TIME;
    return timegm(&(struct tm){.tm_year = year - 1900,
                               .tm_mon = parts[0] - 1,
                               .tm_mday = parts[1],
                               .tm_hour = parts[2],
                               .tm_min = parts[3],
                               .tm_sec = parts[4]});
}

int64_t lk_clock_local(int64_t unix_seconds)
{
    struct tm parts;
    return localtime_r(&(time_t){unix_seconds}, &parts) ? unix_seconds + parts.tm_gmtoff : 0;
}

char *lk_clock_format(int64_t time)
{
    struct tm parts;
    char text[40] = "";
    if (gmtime_r(&(time_t){time}, &parts))
        (void)strftime(text, sizeof text, "%FT%T", &parts);
    return g_strdup(text);
}
