#include "search/filters.h"

#include "base/choice.h"
#include "feature/method.h"
#include "text/clock.h"
#include "text/unicode.h"

static bool parse_kind(const char *name, int *kind, lk_error *error)
{
    const lk_kind_info *found = name ? lk_choose(lk_kind_at, "kind", name, error) : nullptr;
    *kind = found ? (int)found->kind : 0;
    return found || !name;
}

static bool parse_date(const char *text, int64_t *time, lk_error *error)
{
    if (!text)
        return true;
    g_autofree char *bare = g_strstrip(g_strdup(text));
    const char *rest;
    *time = lk_clock_parse(bare, &rest);
    return (*time != LK_NO_TIME && !*rest) ||
           lk_fail(error, LK_ERROR_USAGE,
                   "'%s' is not a date; write it as 2019, 2019-07, 2019-07-04 or 2019-07-04T09:30",
                   text);
}

/* Its words in order, with anything between: "canon 5d" is in "Canon EOS 5D". */
static char *camera_pattern(const char *camera)
{
    g_autofree char *folded = lk_fold(camera);
    GString *pattern = g_string_new("%");
    for (const char *c = folded; *c; c++) {
        if (strchr("%_\\", *c))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *c == ' ' ? '%' : *c);
    }
    return g_string_free(g_string_append_c(pattern, '%'), FALSE);
}

static char **category_keys(const char *const *names)
{
    size_t count = names ? g_strv_length((char **)names) : 0;
    char **keys = count ? g_new0(char *, count + 1) : nullptr;
    for (size_t n = 0; n < count; n++)
        keys[n] = lk_fold(names[n]);
    return keys;
}

bool lk_filter_parse(const lk_search_options *options, lk_filter *filter, lk_error *error)
{
    *filter = (lk_filter){.categories = category_keys(options->categories),
                          .camera = options->camera ? camera_pattern(options->camera) : nullptr,
                          .rating = options->rating,
                          .dated = options->after || options->before,
                          .after = INT64_MIN,
                          .before = INT64_MAX};
    if (options->rating < 0 || options->rating > 5)
        return lk_fail(error, LK_ERROR_USAGE, "a rating is from 1 to 5 stars, not %d",
                       options->rating);
    if (!parse_kind(options->kind, &filter->kind, error) ||
        !parse_date(options->after, &filter->after, error) ||
        !parse_date(options->before, &filter->before, error))
        return false;
    return filter->after < filter->before ||
           lk_fail(error, LK_ERROR_USAGE,
                   "no time is after %s and before %s; a date stands for its first moment, so all "
                   "of 2019 is after 2019 and before 2020",
                   options->after, options->before);
}

bool lk_options_filter(const lk_search_options *options)
{
    return options->folder || (options->categories && *options->categories) || options->after ||
           options->before || options->kind || options->camera || options->rating;
}
