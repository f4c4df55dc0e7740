/* collection > shortlist > linking, which asks the court for each verdict > families > report. */
#include "base/arena.h"
#include "dupes/linking.h"
#include "dupes/report.h"
#include "store/index.h"

lk_dupes *lk_find_dupes(lk_index *index, const lk_dupes_options *options, lk_error *error)
{
    options = options ? options : &(const lk_dupes_options){};
    g_autoptr(lk_collection) collection = lk_collection_load(index, options, error);
    if (!collection)
        return nullptr;
    lk_meter meter = {.report = options->progress, .context = options->context};
    g_autoptr(lk_court) court = lk_court_new(collection, index->threads, meter, error);
    g_autoptr(lk_clans) clans = lk_clans_new(collection);
    if (!lk_link_raw_pairs(court, clans) || !lk_link_kin(court, LK_COPY, clans))
        return nullptr;
    g_autoptr(GHashTable) sidecars = lk_sidecars_new();
    g_autofree lk_relative *relatives = lk_families_settle(court, clans, sidecars);
    if (!relatives || (options->similar && !lk_link_kin(court, LK_SIMILAR, clans)))
        return nullptr;
    return lk_report_dupes(court, clans, relatives, sidecars, options->spare);
}

void lk_dupes_free(lk_dupes *dupes)
{
    lk_arena_free(dupes);
}
