/* With these colours: "navy:60%,#fc0". */
#include "base/colour_name.h"
#include "metric/swatches.h"
#include "search/clue.h"

enum {
    MOST_COLOURS = 16
};

/* "0.3", "30%" and "30" are the same. */
static bool read_share(char *text, float *share, lk_error *error)
{
    char *end;
    double number = g_ascii_strtod(g_strstrip(text), &end);
    bool percent = g_str_equal(end + strspn(end, " "), "%");
    if (end == text || (*end && !percent) || !(number >= 0 && number <= 100))
        return lk_fail(error, LK_ERROR_USAGE,
                       "'%s' is not a share of an image; write one like red:30%% or red:0.3", text);
    *share = (float)(percent || number > 1 ? number / 100 : number);
    return true;
}

static bool read_swatch(char *text, lk_swatch *swatch, lk_error *error)
{
    char *colon = strchr(text, ':');
    if (colon)
        *colon = '\0';
    uint8_t rgb[3];
    if (!lk_parse_colour(text, rgb))
        return lk_fail(error, LK_ERROR_USAGE,
                       "'%s' is not a colour; use a CSS name such as teal, or hex such as ff8800",
                       text);
    lk_swatch_mix(rgb, swatch);
    swatch->or_more = !colon;
    return !colon || read_share(colon + 1, &swatch->share, error);
}

/* Colours with no share divide what the others leave. Shares past the whole are proportions. */
static void settle_shares(lk_swatch *swatches, size_t count)
{
    float given = 0, open = 0;
    for (size_t n = 0; n < count; n++) {
        given += swatches[n].share;
        open += (float)swatches[n].or_more;
    }
    for (lk_swatch *s = swatches; s < swatches + count; s++)
        s->share = s->or_more ? MAX(1 - given, 0.05F) / open : s->share / MAX(given, 1);
}

bool lk_add_colour_clue(lk_inquiry *inquiry, const lk_clue *clue, float weight, lk_error *error)
{
    g_auto(GStrv) texts = g_strsplit(clue->text ? clue->text : "", ",", MOST_COLOURS + 1);
    size_t count = g_strv_length(texts);
    if (!count || count > MOST_COLOURS)
        return lk_fail(error, LK_ERROR_USAGE, "name from 1 to %d colours", MOST_COLOURS);
    lk_swatch *swatches = g_new0(lk_swatch, count);
    g_ptr_array_add(inquiry->blocks, swatches);
    for (size_t n = 0; n < count; n++)
        if (!read_swatch(texts[n], &swatches[n], error))
            return false;
    settle_shares(swatches, count);

    lk_term term = {.corpus = lk_plan_corpus(inquiry->plan, "histogram", error),
                    .metric = &lk_metric_swatches,
                    .query = {swatches, count * sizeof *swatches},
                    .weight = weight};
    if (!term.corpus || !lk_plan_goes_plainly(inquiry->plan, "take colours", error))
        return false;
    lk_inquiry_add_term(inquiry, term, "histogram", term.metric->choice.name);
    if (!inquiry->title)
        inquiry->title = g_strdup(clue->text);
    return true;
}
