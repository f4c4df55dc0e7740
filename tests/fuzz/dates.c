/* Whatever reads as a time reads as the same once it is written out; any text may be a filter. */
#include "sample.h"
#include "search/filters.h"
#include "text/clock.h"

static const sample samples[] = {
    SAMPLE("2019-7"),
    SAMPLE("2020:02:29 23:59:60+01:00"),
    SAMPLE(" 20190704T0930 "),
    SAMPLE("Canon 5D_%"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool is_read_or_refused(lk_search_options options)
{
    lk_error error = {};
    g_auto(lk_filter) filter = {};
    return lk_filter_parse(&options, &filter, &error) || *error.message;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    int64_t time = lk_clock_parse(text, nullptr);
    g_autofree char *written = time == LK_NO_TIME ? nullptr : lk_clock_format(time);
    /* The last day of 9999 may spill into a year of five digits. */
    if (written && !g_str_has_prefix(written, "10000") && lk_clock_parse(written, nullptr) != time)
        abort();
    if (!is_read_or_refused((lk_search_options){.after = text, .before = "2020"}) ||
        !is_read_or_refused((lk_search_options){.camera = text, .kind = text}))
        abort();
    return 0;
}
