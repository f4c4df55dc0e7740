/* lk_import_tags and lk_export_tags. */
#include "base/arena.h"
#include "base/outfile.h"
#include "ingest/tag_table.h"
#include "media/reader.h"
#include "store/cards.h"
#include "store/index.h"
#include "store/items.h"
#include "store/roster.h"
#include "store/succession.h"
#include "store/tag_copy.h"
#include "store/tags.h"
#include "text/unicode.h"

typedef struct {
    lk_db *db;
    const char *folder; /* the table's */
    const char *user;   /* for rows that name none */
    lk_roster *roster;  /* made on first need */
    GTree *strays;      /* reasons by name, both the report's */
    lk_tag_report *report;
} importer;

static int64_t item_named(importer *job, const char *name, lk_error *error)
{
    g_autofree char *beside = g_canonicalize_filename(name, job->folder);
    int64_t item = lk_item_at(job->db, beside);
    if (item)
        return item;
    job->roster = job->roster ? job->roster : lk_roster_load(job->db, nullptr, &(lk_filter){});
    /* A spreadsheet may have saved the name in an encoding of its own. */
    g_autofree char *decoded = lk_decode(name, strlen(name), nullptr);
    size_t n;
    if (lk_finder_match(job->roster->finder, name, &n, error) ||
        lk_finder_match(job->roster->finder, decoded, &n, error))
        return job->roster->items[n];
    return lk_item_at(job->db, name);
}

/* The hash finds a file wherever it has moved. The name finds one that has been edited since. */
static int64_t item_of(importer *job, const lk_tag_row *row, lk_error *error)
{
    int64_t same = row->hash ? lk_item_find(job->db, row->hash) : 0;
    if (same && lk_run(job->db, "SELECT 1 FROM file WHERE item = ?", lk_int(same)))
        return same;
    int64_t named = item_named(job, row->name, error);
    return same && !(named && lk_item_is_heir(job->db, same, named)) ? same : named;
}

static void take(const lk_tag_row *row, void *context)
{
    importer *job = context;
    lk_tag_report *report = job->report;
    lk_error cause;
    int64_t item = item_of(job, row, &cause);
    if (item && lk_tag_add(job->db, item, row->tag, row->user ? row->user : job->user))
        report->added++;
    else if (item)
        report->known++;
    else if (!g_tree_lookup(job->strays, row->name))
        g_tree_insert(job->strays, lk_arena_copy(report, row->name),
                      lk_arena_copy(report, cause.status == LK_ERROR_NOT_FOUND ? "not in the index"
                                                                               : cause.message));
}

static bool take_copy(importer *job, const char *file, lk_error *error)
{
    g_autoptr(lk_db) copy = lk_tag_copy_open(file, error);
    if (!copy)
        return false;
    g_autoptr(lk_cursor) tag =
        lk_select(copy, "SELECT name, text, user, hash FROM tag WHERE length(hash) = 16");
    while (lk_next(tag))
        take(&(lk_tag_row){lk_text_at(tag, 0), lk_text_at(tag, 1), lk_text_at(tag, 2),
                           lk_blob_at(tag, 3, &(size_t){})},
             job);
    g_autoptr(lk_cursor) pair = lk_select(copy, "SELECT a, b FROM dismissal");
    while (lk_next(pair))
        lk_run(job->db, "INSERT OR IGNORE INTO dismissal VALUES (?, ?)", lk_value_at(pair, 0),
               lk_value_at(pair, 1));
    return lk_db_ok(copy, error);
}

static lk_notes list_strays(const importer *job)
{
    lk_note *notes = lk_arena_keep(job->report, g_new(lk_note, g_tree_nnodes(job->strays)));
    size_t count = 0;
    for (GTreeNode *node = g_tree_node_first(job->strays); node; node = g_tree_node_next(node))
        notes[count++] = (lk_note){g_tree_node_key(node), g_tree_node_value(node)};
    return (lk_notes){notes, count};
}

lk_tag_report *lk_import_tags(lk_index *index, const char *file, const char *user, lk_error *error)
{
    g_autofree char *who = lk_tag_clean(user ? user : g_get_user_name(), "user's name", error);
    g_autoptr(lk_writer) writer =
        who && lk_index_exists(index, error) ? lk_index_write(index, error) : nullptr;
    if (!writer)
        return nullptr;
    g_autofree char *absolute = g_canonicalize_filename(file, nullptr);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(GTree) strays = g_tree_new((GCompareFunc)g_strcmp0);
    importer job = {writer->db, folder, who, nullptr, strays, lk_arena_new(sizeof(lk_tag_report))};

    lk_db_begin(job.db);
    bool read = lk_is_tag_copy(file) ? take_copy(&job, file, error)
                                     : lk_tag_table_read(file, take, &job, error);
    g_clear_pointer(&job.roster, lk_roster_free);
    job.report->skipped = list_strays(&job);
    if (read)
        lk_cards_refresh(job.db);
    if (!read || !lk_db_commit(job.db, error))
        g_clear_pointer(&job.report, lk_tag_report_free);
    return job.report;
}

void lk_tag_report_free(lk_tag_report *report)
{
    lk_arena_free(report);
}

bool lk_export_tags(lk_index *index, const char *file, size_t *rows, lk_error *error)
{
    if (lk_named_like_image(file))
        return lk_fail(
            error, LK_ERROR_USAGE,
            "%s is named like an image; give a file to write the tags to, such as tags.csv", file);
    if (lk_tag_table_would_destroy(file))
        return lk_fail(error, LK_ERROR_USAGE,
                       "%s exists, and is no earlier export of tags; give another name", file);
    lk_tags *tags = lk_get_tags(index, nullptr, error);
    if (!tags)
        return false;
    g_autoptr(GString) text = lk_tag_table_text(tags);
    if (rows)
        *rows = tags->count;
    lk_tags_free(tags);
    return lk_write_file(file, text, error);
}
