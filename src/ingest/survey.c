#include "ingest/survey.h"

#include "base/path.h"

lk_file lk_job_file(const lk_job *job, lk_file_state state, int64_t item)
{
    return (lk_file){.folder = job->target->folder->id,
                     .path = job->entry.path,
                     .state = state,
                     .item = item,
                     .stamp = job->entry.stamp};
}

void lk_job_account(lk_db *db, lk_ledger *ledger, const lk_job *job, int64_t item, int64_t origin)
{
    if (origin) {
        lk_file_delete(db, origin);
        g_hash_table_remove(ledger->gone, GSIZE_TO_POINTER(origin));
    }
    lk_update_report *report = ledger->report;
    size_t *tally = origin               ? &report->moved
                    : !job->shown        ? &report->added
                    : job->item != item  ? &report->updated
                    : job->target->moved ? &report->moved
                                         : &report->unchanged;
    *tally += !job->entry.alias;
}

/* Some file systems number their files afresh at each mount. */
static bool is_unchanged(const lk_file *file, const lk_stamp *now)
{
    const lk_stamp *then = &file->stamp;
    bool remounted = file->state == LK_FILE_OFFLINE || then->device != now->device;
    return then->size == now->size && then->mtime == now->mtime && then->ctime == now->ctime &&
           then->ctime && (then->inode == now->inode || remounted);
}

static bool is_same_place(const lk_stamp *a, const lk_stamp *b)
{
    return a->device == b->device && a->inode == b->inode && a->linked == b->linked &&
           a->mounted == b->mounted;
}

/* Whether the way to `name`, which can be followed as far as `existing`, no longer has a link. */
static bool is_unlinked(const char *name, const char *existing)
{
    const char *rest = name + strlen(existing);
    g_autofree char *next = g_strndup(name, (size_t)(strchrnul(rest + !!*rest, '/') - name));
    g_autofree char *real = lk_path_resolve(existing);
    return g_str_equal(real, existing) && !g_file_test(next, G_FILE_TEST_IS_SYMLINK);
}

/* Whether a file that the walk did not find was on a drive of its own that is now away. A drive may
 * come back under another number, so a changed number alone proves nothing. */
static bool is_unmounted(const lk_folder *folder, const lk_file *file)
{
    if (!file->stamp.mounted)
        return false;
    struct stat status;
    g_autofree char *name = g_strconcat(folder->path, file->path, nullptr);
    g_autofree char *existing = lk_path_existing(name, &status);
    int64_t device = (int64_t)status.st_dev;
    bool link_deleted = file->stamp.linked && is_unlinked(name, existing);
    return device != file->stamp.device &&
           ((device == folder->device && !link_deleted) || lk_directory_is_bare(existing));
}

/* The comparison of one target. The catalogue cannot change under its cursor, so changes wait. */
typedef struct {
    lk_survey *survey;
    const lk_target *target;
    lk_listing listing;
    GHashTable *unmatched; /* entries by path */
    GArray *refreshed;     /* lk_files to save */
    GArray *absent;        /* lk_files, by id, to put in another state */
} comparison;

static bool is_closed_off(const comparison *c, const char *path)
{
    for (guint i = 0; i < c->listing.closed->len; i++)
        if (lk_path_below(path, c->listing.closed->pdata[i]))
            return true;
    return false;
}

static void compare_absent(comparison *c, lk_file file)
{
    const lk_folder *folder = c->target->folder;
    if (file.state == LK_FILE_MISSING || is_closed_off(c, file.path))
        return;
    /* A folder that is one file is deleted as any file is. */
    bool away = (folder->offline && *file.path) || is_unmounted(folder, &file);
    lk_file_state state = away ? LK_FILE_OFFLINE : LK_FILE_MISSING;
    if (away && file.state != LK_FILE_PRESENT)
        return;
    file.state = file.state >= LK_FILE_SKIPPED ? file.state : state;
    g_array_append_val(c->absent, file);
}

static void compare_present(comparison *c, const lk_file *file, const lk_entry *entry)
{
    lk_survey *s = c->survey;
    bool shown = file->state <= LK_FILE_OFFLINE, unchanged = is_unchanged(file, &entry->stamp);
    lk_job job = {c->target, *entry, file->item, shown, shown && unchanged};
    bool refused = file->state >= LK_FILE_SKIPPED;
    if (!unchanged ||
        (refused ? file->edition != s->edition : lk_recipe_is_lacked_by(s->recipe, file->item))) {
        g_array_append_val(s->jobs, job);
    } else if (file->state == LK_FILE_IGNORED) {
        s->ledger->report->ignored++;
    } else if (refused) {
        lk_ledger_note(s->ledger, LK_NOTE_SKIPPED, c->target->folder->path, file->path,
                       file->reason);
    } else {
        lk_job_account(s->db, s->ledger, &job, file->item, 0);
        lk_file fresh = lk_job_file(&job, LK_FILE_PRESENT, file->item);
        if (file->state != LK_FILE_PRESENT || !is_same_place(&file->stamp, &entry->stamp))
            g_array_append_val(c->refreshed, fresh);
    }
}

static void compare_records(comparison *c, const char *path)
{
    g_autoptr(lk_cursor) row = lk_files_below(c->survey->db, c->target->folder->id, path);
    for (lk_file file; lk_file_next(row, &file);) {
        void *entry;
        if (g_hash_table_steal_extended(c->unmatched, file.path, nullptr, &entry))
            compare_present(c, &file, entry);
        else
            compare_absent(c, file);
    }
}

static void apply_changes(const comparison *c)
{
    lk_survey *s = c->survey;
    for (guint i = 0; i < c->refreshed->len; i++)
        lk_file_save(s->db, &g_array_index(c->refreshed, lk_file, i));
    for (guint i = 0; i < c->absent->len; i++) {
        const lk_file *file = &g_array_index(c->absent, lk_file, i);
        if (file->state >= LK_FILE_SKIPPED)
            lk_file_delete(s->db, file->id);
        else
            lk_file_set_state(s->db, file->id, file->state);
        if (file->state == LK_FILE_MISSING)
            g_hash_table_add(s->ledger->gone, GSIZE_TO_POINTER(file->id));
    }
    GHashTableIter next;
    g_hash_table_iter_init(&next, c->unmatched);
    for (void *entry; g_hash_table_iter_next(&next, nullptr, &entry);) {
        lk_job job = {.target = c->target, .entry = *(lk_entry *)entry};
        g_array_append_val(s->jobs, job);
    }
}

static void look_at_folder(lk_db *db, lk_folder *folder)
{
    g_autoptr(lk_cursor) row = lk_files_sample(db, folder->id, 1);
    folder->offline = lk_folder_is_away(folder) && lk_next(row);
    struct stat status;
    if (!folder->offline && stat(lk_path_shown(folder->path), &status) == 0)
        folder->device = (int64_t)status.st_dev;
}

bool lk_survey_target(lk_survey *survey, const lk_target *target, lk_error *error)
{
    look_at_folder(survey->db, target->folder);
    lk_folder_save(survey->db, target->folder);
    const char *path = target->folder->offline ? "" : target->path;
    g_auto(lk_listing) listing = {};
    if (!lk_walk(survey->walker, target->folder, path, &listing, error))
        return false;

    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < listing.entries->len; i++) {
        lk_entry *entry = &g_array_index(listing.entries, lk_entry, i);
        g_hash_table_insert(unmatched, (void *)entry->path, entry);
    }
    g_autoptr(GArray) refreshed = g_array_new(FALSE, FALSE, sizeof(lk_file));
    g_autoptr(GArray) absent = g_array_new(FALSE, FALSE, sizeof(lk_file));
    comparison c = {survey, target, listing, unmatched, refreshed, absent};
    compare_records(&c, path);
    apply_changes(&c);
    return true;
}

/* Renaming a folder leaves its files' stamps as they were, so they need not even be read. */
static bool settle_by_stamp(lk_survey *s, const lk_job *job)
{
    lk_file old;
    if (job->item || !lk_file_find_absent(s->db, &job->entry.stamp, &old) ||
        lk_recipe_is_lacked_by(s->recipe, old.item))
        return false;
    lk_file file = lk_job_file(job, LK_FILE_PRESENT, old.item);
    lk_file_save(s->db, &file);
    lk_job_account(s->db, s->ledger, job, old.item, old.id);
    return true;
}

static int by_place(const void *a, const void *b)
{
    const lk_job *x = a, *y = b;
    return x->target == y->target ? strcmp(x->entry.path, y->entry.path)
                                  : (x->target > y->target) - (x->target < y->target);
}

void lk_survey_finish(lk_survey *survey)
{
    guint left = 0;
    for (guint i = 0; i < survey->jobs->len; i++) {
        lk_job job = g_array_index(survey->jobs, lk_job, i);
        if (!settle_by_stamp(survey, &job))
            g_array_index(survey->jobs, lk_job, left++) = job;
    }
    g_array_set_size(survey->jobs, left);
    g_array_sort(survey->jobs, by_place);
}
