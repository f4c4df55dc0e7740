#include "ingest/companions.h"

#include "base/path.h"
#include "base/pool.h"
#include "ingest/mentions.h"
#include "store/files.h"

enum {
    BATCH = 256,
    BATCH_BYTES = 16 << 20,
};

typedef struct {
    int64_t file;
    char *name;
    size_t folder_length, size;
    GArray *mentions; /* NULL after a failure */
    lk_status status;
    char *reason;
} companion;

static void clear_companion(void *data)
{
    companion *c = data;
    g_free(c->name);
    g_free(c->reason);
    g_clear_pointer(&c->mentions, g_array_unref);
}

/* A text file is a sidecar only if its picture is there. Others are never opened. */
static bool is_wanted(lk_db *db, const char *name)
{
    g_autofree char *stem = lk_path_stem(name);
    return lk_named_like_page(name) || (lk_named_like_sidecar(name) && lk_files_go_by(db, stem));
}

static GArray *list_unread(lk_db *db)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(companion));
    g_array_set_clear_func(list, clear_companion);
    g_autoptr(lk_cursor) row = lk_select(
        db, "SELECT file.id, folder.path || file.path, length(CAST(folder.path AS BLOB)), size"
            " FROM file INDEXED BY file_foreign JOIN folder ON folder.id = file.folder"
            " WHERE state = 4 AND NOT offline AND file.id NOT IN companion");
    while (lk_next(row))
        if (is_wanted(db, lk_text_at(row, 1))) {
            companion c = {.file = lk_int_at(row, 0),
                           .name = g_strdup(lk_text_at(row, 1)),
                           .folder_length = (size_t)lk_int_at(row, 2),
                           .size = (size_t)lk_int_at(row, 3)};
            g_array_append_val(list, c);
        }
    return list;
}

static bool read_one(size_t task, [[maybe_unused]] unsigned worker, void *batch)
{
    companion *c = (companion *)batch + task;
    lk_error cause;
    c->mentions = lk_mentions_in(c->name, c->folder_length, &cause);
    if (!c->mentions) {
        c->status = cause.status;
        c->reason = g_strconcat("its words were left out: ", cause.message, nullptr);
    }
    return true;
}

/* A failure that may pass leaves the earlier mentions, and the file unread. */
static void record(lk_db *db, lk_ledger *ledger, companion *c)
{
    if (c->status)
        lk_ledger_note(ledger, LK_NOTE_WARNING, c->name, "", c->reason);
    if (c->status && c->status != LK_ERROR_LIMIT)
        return;
    lk_run(db, "DELETE FROM mention WHERE file = ?", lk_int(c->file));
    for (guint i = 0; c->mentions && i < c->mentions->len; i++) {
        const lk_mention *m = &g_array_index(c->mentions, lk_mention, i);
        lk_run(db, "INSERT INTO mention VALUES (?, ?, ?, ?, ?)", lk_int(c->file),
               lk_text(m->target), lk_int(m->field), lk_int(m->distance), lk_text(m->text));
    }
    lk_run(db, "INSERT INTO companion VALUES (?)", lk_int(c->file));
    g_clear_pointer(&c->mentions, g_array_unref);
}

static size_t batch_size(const companion *batch, size_t left)
{
    size_t count = 0;
    for (size_t bytes = 0; count < MIN(left, BATCH) && bytes < BATCH_BYTES; count++)
        bytes += batch[count].size;
    return count;
}

bool lk_companions_read(const lk_index *index, lk_db *db, lk_ledger *ledger, lk_error *error)
{
    g_autoptr(GArray) list = list_unread(db);
    lk_meter_start(&ledger->meter, "reading words", list->len);
    bool going = true;
    for (size_t first = 0, count; going && first < list->len; first += count) {
        companion *batch = &g_array_index(list, companion, first);
        count = batch_size(batch, list->len - first);
        lk_parallel(index->threads, count, read_one, batch);
        lk_db_begin(db);
        for (size_t i = 0; i < count; i++) {
            record(db, ledger, &batch[i]);
            going = going && lk_meter_step(&ledger->meter, error);
        }
        going = lk_db_commit(db, error) && going;
    }
    return going;
}
