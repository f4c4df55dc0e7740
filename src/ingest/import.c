/* One thread reads the next batch of rows while another stores the last. */
#include "ingest/import.h"

#include "base/pool.h"
#include "base/progress.h"
#include "feature/method.h"
#include "store/files.h"
#include "store/roster.h"
#include "store/rows.h"
#include "vectors/reader.h"

enum {
    BATCH_VALUES = 1 << 18,
    BATCH_ROWS = 1 << 12,
};

typedef struct {
    const lk_import_job *job;
    lk_import_report *report;
    lk_db *db;
    lk_stored_method method;
    lk_roster *files;     /* to match names with, if that was asked for */
    GHashTable *attached; /* the names of files that rows have claimed */
    lk_meter meter;

    lk_vector_reader *reader;
    lk_vector_batch reading, storing;
    lk_error read_failure, store_failure;
} import;

static bool fail_repeated(const import *run, const char *name, lk_error *error)
{
    return lk_fail(error, LK_ERROR_INPUT, "the name '%s' is repeated%s; give each row its own",
                   name, run->job->options.append ? ", here or in the index" : "");
}

/* Files with the same bytes are one item, which keeps the first vector given for any of them. */
static bool attach(import *run, const char *name, int64_t item, lk_descriptor vector,
                   lk_error *error)
{
    if (!g_hash_table_add(run->attached, g_strdup(name)))
        return fail_repeated(run, name, error);
    if (!lk_item_has(run->db, &run->method, item))
        lk_descriptor_add(run->db, &run->method, item, vector);
    run->report->attached++;
    return true;
}

static bool store_row(import *run, const char *name, lk_descriptor vector, lk_error *error)
{
    size_t n;
    if (run->files)
        return lk_finder_match(run->files->finder, name, &n, error) &&
               attach(run, run->files->names[n], run->files->items[n], vector, error);
    int64_t item = *name == '/' ? lk_file_item(run->db, name) : 0;
    if (item)
        return attach(run, name, item, vector, error);

    bool added;
    item = lk_row_obtain(run->db, name, LK_KIND_ROW, &added);
    if (added && run->job->twin)
        return lk_fail(error, LK_ERROR_INPUT,
                       "'%s' is not in %s; the files must have the same names", name,
                       run->job->twin);
    if (!added && lk_item_has(run->db, &run->method, item))
        return fail_repeated(run, name, error);
    lk_descriptor_add(run->db, &run->method, item, vector);
    return true;
}

static bool any_negative(const GArray *values)
{
    unsigned negative = 0;
    for (size_t i = 0; i < values->len; i++)
        negative += g_array_index(values, float, i) < 0;
    return negative > 0;
}

static bool store_batch(import *run, lk_error *error)
{
    const lk_vector_batch *batch = &run->storing;
    for (size_t n = 0; n < batch->names->len; n++) {
        lk_descriptor vector = {batch->values->data + n * run->method.size, run->method.size};
        if (!store_row(run, batch->names->pdata[n], vector, error))
            return lk_vector_blame(run->job->options.file, batch, n, error);
        if (!lk_meter_step(&run->meter, error))
            return false;
    }
    if (any_negative(batch->values))
        run->method.traits &= ~(unsigned)LK_NONNEGATIVE;
    run->report->rows += batch->names->len;
    return lk_db_ok(run->db, error);
}

static bool store_or_read(size_t task, G_GNUC_UNUSED unsigned worker, void *context)
{
    import *run = context;
    size_t rows = MIN(BATCH_ROWS, 1 + BATCH_VALUES / run->report->dimensions);
    return task == 0 ? store_batch(run, &run->store_failure)
                     : lk_vector_reader_fill(run->reader, &run->reading, rows, &run->read_failure);
}

static bool transfer(import *run, lk_error *error)
{
    do {
        if (!lk_parallel(run->job->threads, 2, store_or_read, run))
            return lk_fail_as(error,
                              run->store_failure.status ? &run->store_failure : &run->read_failure);
        lk_vector_batch stored = run->storing;
        run->storing = run->reading;
        run->reading = stored;
    } while (run->storing.names->len);
    return true;
}

static bool prepare_method(import *run, lk_error *error)
{
    const lk_import_options *options = &run->job->options;
    g_autoptr(GPtrArray) methods = lk_methods_load(run->db);
    const lk_stored_method *old = lk_methods_named(methods, options->method);
    size_t held = old ? lk_method_count(run->db, old) : 0;
    run->method = (lk_stored_method){.name = (char *)options->method,
                                     .kind = LK_KIND_ROW,
                                     .traits = LK_VECTOR | LK_NONNEGATIVE,
                                     .size = run->report->dimensions * sizeof(float),
                                     .metric = "l1"};
    if (old && old->kind != LK_KIND_ROW)
        return lk_fail(error, LK_ERROR_USAGE, "the index computes %s itself; choose another name",
                       old->name);
    if (!old || !options->append) {
        run->method.id = lk_method_create(run->db, &run->method);
        run->report->replaced = held;
        return true;
    }
    run->method.id = old->id;
    run->method.traits = old->traits;
    lk_vector_reader_number_from(run->reader, held);
    return old->size == run->method.size ||
           lk_fail(error, LK_ERROR_INPUT, "%s has %zu values a row, but %s has %zu", options->file,
                   run->report->dimensions, old->name, old->size / sizeof(float));
}

bool lk_import_into(lk_db *db, const lk_import_job *job, lk_import_report *report, lk_error *error)
{
    g_autoptr(lk_vector_reader) reader = lk_vector_reader_open(job->options.file, error);
    if (!reader)
        return false;
    *report = (lk_import_report){.dimensions = lk_vector_reader_width(reader)};
    g_autoptr(lk_roster) files =
        job->options.attach ? lk_roster_load(db, NULL, &(lk_filter){0}) : NULL;
    g_autoptr(GHashTable) attached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
import run = {.job = job, .report = report, .db = db, .files = files, .attached = attached, .meter = {job->options.progress, job->options.context, {.stage = "importing" } }, .reader = reader, .reading = lk_vector_batch_new(), .storing = lk_vector_batch_new(), };
    bool done = prepare_method(&run, error) && transfer(&run, error);
    lk_vector_batch_clear(&run.reading);
    lk_vector_batch_clear(&run.storing);
    if (done)
        lk_method_set_traits(db, &run.method);
    if (done && report->replaced)
        lk_rows_sweep(db);
    return lk_db_ok(db, error) && done;
}

char *lk_import_name(const char *file)
{
    char *name = g_path_get_basename(file), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return g_strdelimit(name, "+*, ", '_');
}
