/* lk_update: survey in one transaction, read what is left in many, and tidy up in a last. */
#include "base/path.h"
#include "ingest/companions.h"
#include "ingest/intake.h"
#include "ingest/learning.h"
#include "media/reader.h"
#include "store/cards.h"
#include "store/items.h"
#include "store/share.h"
#include "store/succession.h"
#include "store/tags.h"

#include <unistd.h>

/* A mistyped path should not leave an empty index behind. */
static bool may_start(const lk_index *index, const char *const *paths, lk_error *error)
{
    if (!paths || !*paths)
        return lk_index_exists(index, error);
    for (; *paths; paths++) {
        if (!**paths)
            return lk_fail(error, LK_ERROR_USAGE, "a path to index is empty");
        if (!lk_index_exists(index, nullptr) && access(*paths, F_OK) != 0)
            return lk_fail_errno(error, "cannot index %s", *paths);
    }
    return true;
}

static bool survey_all(lk_survey *survey, const GArray *targets, lk_error *error)
{
    lk_meter_start(&survey->ledger->meter, "scanning", 0);
    for (guint i = 0; i < targets->len; i++)
        if (!lk_survey_target(survey, &g_array_index(targets, lk_target, i), error))
            return false;
    lk_survey_finish(survey);
    return lk_db_commit(survey->db, error);
}

static void note_offline(lk_db *db, lk_ledger *ledger)
{
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT folder.path, count(*) FROM file INDEXED BY file_absent"
                      " JOIN folder ON folder.id = file.folder"
                      " WHERE state IN (1, 2) AND state = 1 GROUP BY folder.id");
    while (lk_next(row)) {
        g_autofree char *reason =
            g_strdup_printf("away, with %s of its files; they stay searchable", lk_text_at(row, 1));
        lk_ledger_note(ledger, LK_NOTE_OFFLINE, lk_text_at(row, 0), "", reason);
    }
}

/* A folder that is away is forgotten once its files have all turned up elsewhere, or been pruned.
 */
static void conclude(lk_db *db, const lk_target *target, bool prune)
{
    lk_folder *folder = target->folder;
    if (!*target->path && !folder->finished) {
        folder->finished = true;
        lk_folder_save(db, folder);
    }
    if (prune)
        lk_files_prune(db, folder->id, target->path);
    if (folder->offline || (prune && access(lk_path_shown(folder->path), F_OK) != 0))
        lk_folder_drop_if_vacant(db, folder);
}

static bool tidy_up(const lk_survey *survey, const GArray *targets, bool prune, lk_error *error)
{
    lk_db *db = survey->db;
    lk_db_begin(db);
    for (guint i = 0; i < targets->len; i++)
        conclude(db, &g_array_index(targets, lk_target, i), prune);
    lk_succession_conclude(db);
    if (prune) {
        lk_tags_forget(db, "");
        survey->ledger->report->pruned = lk_items_sweep(db);
    }
    lk_recipe_conclude(db, survey->recipe);
    lk_cards_refresh(db);
    note_offline(db, survey->ledger);
    return lk_db_commit(db, error);
}

static lk_update_report *update(const lk_index *index, lk_db *db, const GPtrArray *methods,
                                GPtrArray *offers, unsigned named_kinds, const char *share,
                                const lk_update_options *options, lk_error *error)
{
    lk_db_begin(db);
    if (!lk_recipe_spares_imports(db, error) || !lk_learning_settle(index, db, offers, error))
        return nullptr;
    g_auto(lk_recipe) recipe = lk_recipe_prepare(db, methods);
    if (!lk_db_ok(db, error) || !lk_recipe_covers(&recipe, methods, error))
        return nullptr;
    g_autoptr(GPtrArray) folders = lk_folders_load(db);
    /* A method that is new to the index is computed in every folder, or searches would miss some.
     */
    g_autoptr(GArray) targets = lk_targets_choose(db, folders, options->paths, options->excludes,
                                                  lk_recipe_has_arrears(db, &recipe), error);
    if (!targets || (share && !lk_targets_share(db, targets, share, error)))
        return nullptr;

    g_auto(lk_ledger) ledger = lk_ledger_open(options);
    g_autoptr(lk_walker) walker = lk_walker_new(index->directory, folders, &ledger);
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(lk_job));
    unsigned kinds = lk_kinds_settle(db, named_kinds);
    lk_survey survey = {db, &recipe, walker, &ledger, jobs, kinds, lk_reader_edition() ^ kinds};
    bool done = survey_all(&survey, targets, error) && lk_intake(index, &survey, error) &&
                lk_companions_read(index, db, &ledger, error) &&
                tidy_up(&survey, targets, options->prune, error);
    return done ? lk_ledger_close(&ledger) : nullptr;
}

lk_update_report *lk_update(lk_index *index, const lk_update_options *options, lk_error *error)
{
    lk_update_options given = options ? *options : (lk_update_options){};
    g_autoptr(GPtrArray) methods = lk_recipe_parse(given.methods, error);
    bool sharded = given.shard || given.shards;
    g_autofree char *share = sharded ? lk_share_new(given.shard, given.shards, error) : nullptr;
    unsigned kinds;
    if (!methods || (sharded && !share) || !lk_kinds_parse(given.kinds, &kinds, error) ||
        !may_start(index, given.paths, error))
        return nullptr;
    g_autoptr(GPtrArray) offers = lk_learning_offers(&given, error);
    g_autoptr(lk_writer) writer = offers ? lk_index_write(index, error) : nullptr;
    return writer ? update(index, writer->db, methods, offers, kinds, share, &given, error)
                  : nullptr;
}
