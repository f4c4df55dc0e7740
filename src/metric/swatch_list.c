#include "metric/swatch_list.h"

#include "base/colour_name.h"
#include "base/error.h"

enum {
    MOST_COLOURS = 16
};

typedef struct {
    uint8_t rgb[3];
    bool has_share, percent;
    double share;
} wish;

static bool read_share(char *text, wish *w, lk_error *error)
{
    char *end;
    w->share = g_ascii_strtod(g_strstrip(text), &end);
    w->percent = g_str_equal(end + strspn(end, " "), "%");
    if (end == text || (*end && !w->percent) || !(w->share >= 0 && w->share <= 100))
        return lk_fail(error, LK_ERROR_USAGE,
                       "'%s' is not a share of an image; write one like red:30%% or red:0.3", text);
    return true;
}

static bool read_wish(char *text, wish *w, lk_error *error)
{
    char *colon = strchr(text, ':');
    if (colon)
        *colon = '\0';
    if (!lk_parse_colour(text, w->rgb))
        return lk_fail(error, LK_ERROR_USAGE,
                       "'%s' is not a colour; give CSS names or hex, as in teal,ff8800", text);
    w->has_share = colon;
    return !colon || read_share(colon + 1, w, error);
}

/* Bare numbers are fractions, unless one of them is too large for that. Returns their sum. */
static double make_fractions(wish *wishes, size_t count)
{
    bool all_percent = false;
    for (const wish *w = wishes; w < wishes + count; w++)
        all_percent |= !w->percent && w->share > 1;
    double sum = 0;
    for (wish *w = wishes; w < wishes + count; w++)
        sum += w->share /= w->percent || all_percent ? 100 : 1;
    return sum;
}

/* Colours with no share divide what the others leave. Shares past the whole are proportions. */
static lk_swatch *mix(wish *wishes, size_t count)
{
    double given = make_fractions(wishes, count), open = 0;
    for (size_t n = 0; n < count; n++)
        open += !wishes[n].has_share;
    lk_swatch *swatches = g_new(lk_swatch, count);
    for (size_t n = 0; n < count; n++) {
        lk_swatch_mix(wishes[n].rgb, &swatches[n]);
        swatches[n].or_more = !wishes[n].has_share;
        swatches[n].share = (float)(wishes[n].has_share ? wishes[n].share / MAX(given, 1)
                                                        : MAX(1 - given, 0.05) / open);
    }
    return swatches;
}

lk_swatch *lk_read_swatches(const char *text, size_t *count, lk_error *error)
{
    g_auto(GStrv) texts = g_strsplit_set(text, ",;", -1);
    wish wishes[MOST_COLOURS] = {};
    char **next = texts;
    for (*count = 0; *next; next++) {
        if (!*g_strstrip(*next))
            continue;
        if (*count == MOST_COLOURS)
            break;
        if (!read_wish(*next, &wishes[(*count)++], error))
            return nullptr;
    }
    if (*count && !*next)
        return mix(wishes, *count);
    lk_set_error(error, LK_ERROR_USAGE, "name from 1 to %d colours", MOST_COLOURS);
    return nullptr;
}
