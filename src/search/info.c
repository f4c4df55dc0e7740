/* lk_get_info: what an index holds. */
#include "base/arena.h"
#include "base/path.h"
#include "feature/method.h"
#include "kernel/isa.h"
#include "search/clusters.h"
#include "store/cache.h"
#include "store/files.h"
#include "store/folders.h"
#include "store/index.h"
#include "store/models.h"
#include "store/schema.h"
#include "store/share.h"

static const char *const *copy_list(lk_info *info, char **texts)
{
    const char **copy = lk_arena_keep(info, g_new0(const char *, g_strv_length(texts) + 1));
    for (size_t i = 0; texts[i]; i++)
        copy[i] = lk_arena_copy(info, texts[i]);
    return copy;
}

static void add_folders(lk_info *info, lk_db *db)
{
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    lk_folder_info *list = lk_arena_keep(info, g_new(lk_folder_info, folders->len));
    for (guint i = 0; i < folders->len; i++) {
        const lk_folder *folder = folders->pdata[i];
        list[i] = (lk_folder_info){
            .path = lk_arena_copy(info, lk_path_shown(folder->path)),
            .files = (size_t)lk_run(db,
                                    "SELECT count(*) FROM (SELECT DISTINCT item, device, inode"
                                    " FROM file WHERE folder = ? AND state <= 1)",
                                    lk_int(folder->id)),
            .offline = folder->offline,
            .excludes = copy_list(info, folder->excludes),
            .share =
                *folder->share ? lk_arena_keep(info, lk_share_name(folder->share, '1')) : nullptr,
        };
        info->files += list[i].files;
    }
    info->folders = list;
    info->folder_count = folders->len;
}

static lk_cluster_info describe_clusters(lk_info *info, const lk_clusters *clusters)
{
    const lk_clusters_state *state = &clusters->state;
    lk_vote *votes = lk_arena_keep(info, g_new(lk_vote, LK_VALIDITY_INDEXES));
    for (lk_validity i = 0; i < LK_VALIDITY_INDEXES; i++)
        votes[i] = (lk_vote){lk_validity_name(i), state->votes[i]};
    return (lk_cluster_info){
        .metric = clusters->metric->choice.name,
        .clusters = state->count,
        .votes = votes,
        .vote_count = LK_VALIDITY_INDEXES,
        .c_same = state->shell.c_same,
        .c_diff = state->shell.c_diff,
        .reach = state->shell.reach,
        .items = state->rows,
        .changes = state->changes,
    };
}

static void add_clusterings(lk_info *info, lk_db *db, const lk_stored_method *stored,
                            lk_method_info *method)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(lk_cluster_info));
    for (size_t n = 0; lk_metric_at(n); n++) {
        g_autoptr(lk_clusters) clusters =
            lk_clusters_load(db, stored, (const void *)lk_metric_at(n));
        if (clusters) {
            lk_cluster_info described = describe_clusters(info, clusters);
            g_array_append_val(list, described);
        }
    }
    method->clustering_count = list->len;
    method->clusterings = lk_arena_keep(info, g_array_free(list, FALSE));
}

static void add_model(lk_info *info, lk_db *db, const lk_stored_method *stored,
                      lk_method_info *method)
{
    g_auto(lk_model_record) record = lk_model_record_load(db, stored);
    method->model = lk_arena_copy(info, record.source);
    method->fingerprint = lk_arena_copy(info, record.fingerprint);
    method->precision = lk_precision_at(record.precision)->name;
}

static void add_methods(lk_info *info, lk_db *db)
{
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    lk_method_info *list = lk_arena_keep(info, g_new(lk_method_info, methods->len));
    for (guint i = 0; i < methods->len; i++) {
        const lk_stored_method *stored = methods->pdata[i];
        const lk_method *method = lk_method_find(stored->name, nullptr);
        list[i] = (lk_method_info){
            .name = lk_arena_copy(info, stored->name),
            .version = stored->version,
            .dimensions = stored->traits & LK_VECTOR ? stored->size / sizeof(float) : 0,
            .items = lk_method_count(db, stored),
            .current = !method || method->version == stored->version,
        };
        add_clusterings(info, db, stored, &list[i]);
        if (method && method->learned)
            add_model(info, db, stored, &list[i]);
    }
    info->methods = list;
    info->method_count = methods->len;
}

static size_t count_files(lk_db *db, lk_file_state state)
{
    return (size_t)lk_run(db, "SELECT count(*) FROM file WHERE state = ?", lk_int(state));
}

lk_info *lk_get_info(lk_index *index, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_snapshot(index, error);
    if (!db)
        return nullptr;
    lk_info *info = lk_arena_new(sizeof *info);
    *info = (lk_info){
        .directory = lk_arena_copy(info, index->directory),
        .format = LK_FORMAT,
        .kernels = lk_isa_name(lk_isa()),
        .items = (size_t)lk_run(db, "SELECT count(*) FROM item WHERE names > 0"),
        .offline = count_files(db, LK_FILE_OFFLINE),
        .missing = count_files(db, LK_FILE_MISSING),
        .skipped = count_files(db, LK_FILE_SKIPPED),
        .catalog_bytes =
            (uint64_t)(lk_run(db, "PRAGMA page_count") * lk_run(db, "PRAGMA page_size")),
        .cache_bytes = lk_cache_size(db),
    };
    add_folders(info, db);
    add_methods(info, db);
    if (!lk_db_ok(db, error))
        g_clear_pointer(&info, lk_info_free);
    return info;
}

void lk_info_free(lk_info *info)
{
    lk_arena_free(info);
}
