/* lk_merge. The skeletons of all the indexes are first joined in memory, so that a missing shard or
 * a mismatch is found before anything is written. One source is open at a time. */
#include "base/path.h"
#include "merge/contents.h"
#include "merge/skeleton.h"
#include "store/index.h"

typedef struct {
    lk_db *target;
    lk_meter meter;
    lk_merge_report report;
} merger;

typedef bool step_fn(merger *m, lk_db *source, lk_error *error);

static bool visit(merger *m, const lk_index *index, step_fn *step, lk_error *error)
{
    g_autoptr(lk_db) source = lk_index_snapshot(index, error);
    return source &&
           (step(m, source, error) || lk_fail_within(error, "cannot merge %s", index->directory));
}

static bool for_each(merger *m, const GPtrArray *directories, step_fn *step, lk_error *error)
{
    bool going = true;
    for (guint i = 0; going && i < directories->len; i++) {
        lk_index *index = lk_open(&(lk_open_options){.directory = directories->pdata[i]});
        going = visit(m, index, step, error);
        lk_close(index);
    }
    return going;
}

static bool try_skeleton(merger *m, lk_db *source, lk_error *error)
{
    g_auto(lk_crossing) crossing = lk_crossing_new(source, m->target);
    if (!lk_contents_known(source, error) || !lk_skeleton_join(&crossing, error))
        return false;
    lk_skeleton_conclude(&crossing);
    return true;
}

static bool check_methods(merger *m, lk_db *source, lk_error *error)
{
    return lk_skeleton_has_methods(source, m->target, error);
}

static bool count_steps(merger *m, lk_db *source, lk_error *error)
{
    m->meter.state.total += lk_contents_steps(source);
    return lk_db_ok(source, error);
}

static bool merge_one(merger *m, lk_db *source, lk_error *error)
{
    g_auto(lk_crossing) crossing = lk_crossing_new(source, m->target);
    lk_db_begin(m->target);
    if (!lk_skeleton_join(&crossing, error) || !lk_db_commit(m->target, error) ||
        !lk_contents_merge(&crossing, &m->meter, &m->report, error))
        return false;
    lk_db_begin(m->target);
    lk_skeleton_conclude(&crossing);
    return lk_db_ok(source, error) && lk_db_commit(m->target, error);
}

static bool rehearse(const lk_index *index, GPtrArray *sources, bool partial, lk_error *error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    if (lk_index_exists(index, nullptr))
        g_ptr_array_add(all, index->directory);
    g_ptr_array_extend(all, sources, nullptr, nullptr);

    lk_index *stage = lk_index_in_memory(nullptr, nullptr);
    merger m = {.target = stage->memory};
    bool fit = for_each(&m, all, try_skeleton, error) && for_each(&m, all, check_methods, error) &&
               (partial || !lk_skeleton_missing_shards(m.target, error));
    lk_close(stage);
    return fit;
}

/* Each once, and without the target, which has its own contents already. */
static GPtrArray *list_sources(const lk_index *index, const char *const *directories)
{
    GPtrArray *sources = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    if (lk_index_exists(index, nullptr))
        g_hash_table_add(seen, lk_path_resolve(index->directory));
    for (; *directories; directories++)
        if (g_hash_table_add(seen, lk_path_resolve(*directories)))
            g_ptr_array_add(sources, (void *)*directories);
    return sources;
}

bool lk_merge(lk_index *index, const lk_merge_options *options, lk_merge_report *report,
              lk_error *error)
{
    if (!options || !options->sources || !*options->sources)
        return lk_fail(error, LK_ERROR_USAGE, "there is no index to merge; name their folders");
    g_autoptr(GPtrArray) sources = list_sources(index, options->sources);
    g_autoptr(lk_writer) writer =
        rehearse(index, sources, options->partial, error) ? lk_index_write(index, error) : nullptr;
    if (!writer)
        return false;

    merger m = {writer->db,
                {options->progress, options->context, {.stage = "merging"}},
                {.indexes = sources->len}};
    if (!for_each(&m, sources, count_steps, error) || !for_each(&m, sources, merge_one, error))
        return false;
    m.report.missing_shards = lk_skeleton_missing_shards(m.target, nullptr);
    if (report)
        *report = m.report;
    return lk_db_ok(m.target, error);
}
