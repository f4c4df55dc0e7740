/* The table of metrics, and which of them suit a method. */
#include "base/choice.h"
#include "base/error.h"
#include "metric/metric.h"

#define ADDRESS(name) &lk_metric_##name,
static const lk_metric *const metrics[] = {LK_EACH_METRIC(ADDRESS)};

/* What a metric that needs a trait asks for. */
static const struct {
    lk_traits trait;
    const char *demand;
} demands[] = {
    {LK_VECTOR, "vectors of one length"},
    {LK_NONNEGATIVE, "values that are never negative"},
    {LK_COLOUR_SHARES, "the colour bins of the method histogram"},
    {LK_REGION_SET, "the sets of the method regions"},
    {LK_KEYPOINTS, "the points of the method keypoints"},
    {LK_UTTERANCE, "the frames of the method speech"},
};

const lk_choice *lk_metric_at(size_t n)
{
    return n < G_N_ELEMENTS(metrics) ? &metrics[n]->choice : nullptr;
}

static char *list_suitable(unsigned traits)
{
    GString *list = g_string_new(nullptr);
    for (size_t n = 0; n < G_N_ELEMENTS(metrics); n++)
        if (!(metrics[n]->needs & ~traits))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", metrics[n]->choice.name);
    return g_string_free(list, FALSE);
}

const lk_metric *lk_metric_find(const char *name, const char *method, unsigned traits,
                                lk_error *error)
{
    const lk_metric *metric = lk_choose(lk_metric_at, "metric", name, error);
    for (size_t n = 0; metric && n < G_N_ELEMENTS(demands); n++)
        if (metric->needs & ~traits & demands[n].trait) {
            g_autofree char *suitable = list_suitable(traits);
            bool rescalable = (metric->needs & ~traits) == LK_NONNEGATIVE;
            lk_set_error(error, LK_ERROR_USAGE,
                         "the metric %s needs %s, which %s does not give; %schoose from %s",
                         metric->choice.name, demands[n].demand, method,
                         rescalable ? "use --normalize minmax, or " : "", suitable);
            return nullptr;
        }
    return metric;
}
