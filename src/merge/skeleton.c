#include "merge/skeleton.h"

#include "base/path.h"
#include "feature/method.h"
#include "store/descriptors.h"
#include "store/folders.h"
#include "store/models.h"
#include "store/share.h"

static bool methods_agree(const lk_stored_method *theirs, const lk_stored_method *ours,
                          lk_error *error)
{
    if (theirs->version != ours->version || theirs->kind != ours->kind)
        return lk_fail(error, LK_ERROR_VERSION,
                       "it has version %d of the method %s, and the indexes before it have version "
                       "%d; run 'likeness index' on each, with one release of Likeness",
                       theirs->version, theirs->name, ours->version);
    return theirs->size == ours->size ||
           lk_fail(error, LK_ERROR_INPUT,
                   "its method %s has %zu values a row, and that of the indexes before it has %zu; "
                   "import one under another name",
                   theirs->name, theirs->size / sizeof(float), ours->size / sizeof(float));
}

static bool is_learned(const lk_stored_method *stored)
{
    const lk_method *method = lk_method_find(stored->name, nullptr);
    return method && method->learned;
}

static bool models_agree(const lk_crossing *c, const lk_stored_method *theirs,
                         const lk_stored_method *ours, lk_error *error)
{
    g_auto(lk_model_record) a = lk_model_record_load(c->from, theirs);
    g_auto(lk_model_record) b = lk_model_record_load(c->to, ours);
    if (!lk_db_ok(c->from, error))
        return false;
    if (!g_str_equal(a.fingerprint, b.fingerprint))
        return lk_fail(
            error, LK_ERROR_VERSION,
            "its model for %s is %s (weights %.8s), and that of the indexes before it is "
            "%s (%.8s); index each with the same --model",
            theirs->name, a.source, a.fingerprint, b.source, b.fingerprint);
    return a.precision == b.precision ||
           lk_fail(
               error, LK_ERROR_VERSION,
               "it ran the model %s in %s, and the indexes before it in %s; index each with the "
               "same --precision",
               a.source, lk_precision_at(a.precision)->name, lk_precision_at(b.precision)->name);
}

static int64_t add_method(const lk_crossing *c, const lk_stored_method *theirs)
{
    int64_t id = lk_method_create(c->to, theirs);
    if (is_learned(theirs)) {
        g_auto(lk_model_record) model = lk_model_record_load(c->from, theirs);
        lk_model_record_save(c->to, id, &model);
    }
    return id;
}

static bool join_methods(const lk_crossing *c, lk_error *error)
{
    g_autoptr(GPtrArray) offered = lk_methods_load(c->from), held = lk_methods_load(c->to);
    for (guint i = 0; i < offered->len; i++) {
        const lk_stored_method *theirs = offered->pdata[i];
        const lk_stored_method *ours = lk_methods_named(held, theirs->name);
        if (ours && is_learned(ours) && !models_agree(c, theirs, ours, error))
            return false;
        if (ours && !methods_agree(theirs, ours, error))
            return false;
        int64_t id = ours ? ours->id : add_method(c, theirs);
        lk_run(c->to, "UPDATE method SET traits = traits & ? WHERE id = ?", lk_int(theirs->traits),
               lk_int(id));
        lk_crossing_note(c, "method", theirs->id, id);
    }
    /* Until lk_update next looks. */
    lk_run(c->to, "UPDATE method SET complete = 0");
    return true;
}

/* Each setting is a set of bits for what updates leave out, so an absent one leaves out nothing.
 * What either index takes in from its folders, the merged one must. */
static void join_settings(const lk_crossing *c)
{
    if (!lk_run(c->from, "SELECT 1 FROM folder"))
        return;
    bool first = !lk_run(c->to, "SELECT 1 FROM folder");
    g_autoptr(lk_cursor) row = lk_select(first ? c->from : c->to, "SELECT name FROM setting");
    while (lk_next(row)) {
        lk_value name = lk_value_at(row, 0);
        int64_t theirs = lk_run(c->from, "SELECT value FROM setting WHERE name = ?", name);
        lk_run(c->to,
               "INSERT INTO setting VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value & ?2",
               name, lk_int(theirs));
    }
}

static lk_folder *folder_at(const GPtrArray *folders, const char *path)
{
    lk_folder *folder = lk_folders_holding(folders, path);
    return folder && g_str_equal(folder->path, path) ? folder : nullptr;
}

static bool shards_agree(const lk_folder *theirs, const lk_folder *ours, lk_error *error)
{
    if (!*theirs->share || !*ours->share)
        return true;
    if (strlen(theirs->share) != strlen(ours->share))
        return lk_fail(error, LK_ERROR_INPUT,
                       "it splits %s into %zu shards, and the indexes before it into %zu; name the "
                       "shards of one split",
                       lk_path_shown(ours->path), strlen(theirs->share), strlen(ours->share));
    return g_strv_equal((const char **)theirs->excludes, (const char **)ours->excludes) ||
           lk_fail(error, LK_ERROR_INPUT,
                   "it leaves out other parts of %s than the shards before it; index each with the "
                   "same --exclude",
                   lk_path_shown(ours->path));
}

static bool is_finished(const lk_folder *folder, lk_error *error)
{
    if (folder->finished || !*folder->share)
        return true;
    g_autofree char *name = lk_share_name(folder->share, '1');
    return lk_fail(error, LK_ERROR_INPUT,
                   "its run over %s of %s has not finished; run 'likeness index' on it to go on",
                   name, lk_path_shown(folder->path));
}

/* Shards are made on other machines, which number the folder's drive in their own ways. */
static int64_t device_of(const lk_folder *folder)
{
    struct stat status;
    bool here = *folder->share && stat(lk_path_shown(folder->path), &status) == 0;
    return here ? (int64_t)status.st_dev : folder->device;
}

static int64_t add_empty_folder(lk_db *db, const lk_folder *like)
{
    g_autofree char *none = g_strnfill(strlen(like->share), '0');
    lk_folder folder = {.path = like->path,
                        .device = device_of(like),
                        .excludes = like->excludes,
                        .share = none,
                        .offline = like->offline,
                        .finished = *none}; /* with no shard, nothing is left to do */
    lk_folder_save(db, &folder);
    return folder.id;
}

static bool join_folders(const lk_crossing *c, lk_error *error)
{
    g_autoptr(GPtrArray) offered = lk_folders_load(c->from), held = lk_folders_load(c->to);
    for (guint i = 0; i < offered->len; i++) {
        const lk_folder *theirs = offered->pdata[i], *ours = folder_at(held, theirs->path);
        if (!is_finished(theirs, error) || (ours && !shards_agree(theirs, ours, error)))
            return false;
        int64_t id = ours ? ours->id : add_empty_folder(c->to, theirs);
        lk_crossing_note(c, "folder", theirs->id, id);
    }
    return true;
}

bool lk_skeleton_join(const lk_crossing *crossing, lk_error *error)
{
    join_settings(crossing);
    return join_methods(crossing, error) && join_folders(crossing, error) &&
           lk_db_ok(crossing->from, error) && lk_db_ok(crossing->to, error);
}

void lk_skeleton_conclude(const lk_crossing *crossing)
{
    g_autoptr(GPtrArray) offered = lk_folders_load(crossing->from);
    g_autoptr(GPtrArray) held = lk_folders_load(crossing->to);
    for (guint i = 0; i < offered->len; i++) {
        const lk_folder *theirs = offered->pdata[i];
        lk_folder *ours = folder_at(held, theirs->path);
        if (!ours)
            continue;
        g_autofree char *before = ours->share;
        ours->share = lk_share_union(before, theirs->share);
        if (!*theirs->share)
            ours->finished = theirs->finished || (ours->finished && !*before);
        lk_folder_save(crossing->to, ours);
    }
}

bool lk_skeleton_has_methods(lk_db *part, lk_db *whole, lk_error *error)
{
    g_autoptr(GPtrArray) wanted = lk_methods_load(whole), held = lk_methods_load(part);
    for (guint i = 0; i < wanted->len; i++) {
        const lk_stored_method *method = wanted->pdata[i];
        if (method->kind != LK_KIND_ROW && !lk_methods_named(held, method->name) &&
            lk_run(part, "SELECT 1 FROM item WHERE ? >> kind & 1 AND names > 0",
                   lk_int(lk_kinds_in(method->kind))))
            return lk_fail(error, LK_ERROR_INPUT,
                           "it lacks the method %s, which another of the indexes has; run "
                           "'likeness index --%s %s' on it",
                           method->name, is_learned(method) ? "model" : "method", method->name);
    }
    return lk_db_ok(part, error);
}

size_t lk_skeleton_missing_shards(lk_db *db, lk_error *error)
{
    size_t missing = 0;
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    for (guint i = folders->len; i-- > 0;) {
        const lk_folder *folder = folders->pdata[i];
        if (!*folder->share)
            continue;
        g_autofree char *name = lk_share_name(folder->share, '0');
        lk_set_error(error, LK_ERROR_NOT_FOUND,
                     "missing %s of %s; name every shard's index%s, or give --partial", name,
                     lk_path_shown(folder->path),
                     missing ? ", each made with the folder at one path" : "");
        missing += lk_share_count(folder->share, '0');
    }
    return missing;
}
