/* One thread reads the next batch of rows while another stores the last. */
#include "ingest/import.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/progress.h"
#include "feature/method.h"
#include "store/files.h"
#include "store/items.h"
#include "store/roster.h"
#include "store/rows.h"
#include "vectors/reader.h"

#include <math.h>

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
        lk_descriptor_add(run->db, &run->method, item, NAN, vector);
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
    lk_descriptor_add(run->db, &run->method, item, NAN, vector);
    return true;
}

static bool any_negative(const GArray *values)
{
    unsigned negative = 0;
    for (size_t i = 0; i < values->len; i++)
        negative += g_array_index(values, float, i) < 0;
    return negative > 0;
}

/* Stores LK_BULK rows at once, if each is plainly a new item. */
static bool store_bulk(import *run, char *const *names, const void *vectors)
{
    bool plain = !run->files && !run->job->twin;
    for (int n = 0; n < LK_BULK; n++)
        plain &= *names[n] != '/';
    int64_t first = plain ? lk_rows_add_bulk(run->db, names, LK_KIND_ROW) : 0;
    if (first)
        lk_descriptors_add_bulk(run->db, &run->method, first, vectors);
    return first != 0;
}

/* Only the index of names is visited at random, so the page cache grows with that alone. */
static void size_cache(const import *run)
{
    size_t kilobytes = MIN(2048 + lk_items_bound(run->db) / 16, 512 << 10);
    g_autofree char *sql = g_strdup_printf("PRAGMA cache_size = -%zu", kilobytes);
    lk_db_script(run->db, sql);
}

static bool store_batch(import *run, lk_error *error)
{
    const lk_vector_batch *batch = &run->storing;
    char *const *names = (char *const *)batch->names->pdata;
    size_cache(run);
    for (size_t n = 0, stored = 0; n < batch->names->len; n++) {
        lk_descriptor vector = {batch->values->data + n * run->method.size, run->method.size};
        if (n % LK_BULK == 0 && n + LK_BULK <= batch->names->len &&
            store_bulk(run, names + n, vector.data))
            stored = n + LK_BULK;
        if (n >= stored && !store_row(run, names[n], vector, error))
            return lk_vector_blame(run->job->options.file, batch, n, error);
        if (!lk_meter_step(&run->meter, error))
            return false;
    }
    if (any_negative(batch->values))
        run->method.traits &= ~(unsigned)LK_NONNEGATIVE;
    run->report->rows += batch->names->len;
    return lk_db_ok(run->db, error);
}

static bool store_or_read(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    import *run = context;
    size_t rows = MIN(BATCH_ROWS, 1 + BATCH_VALUES / run->report->dimensions);
    rows -= rows > LK_BULK ? rows % LK_BULK : 0;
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
        job->options.attach ? lk_roster_load(db, nullptr, &(lk_filter){}) : nullptr;
    g_autoptr(GHashTable) attached =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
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
    g_autofree char *name = g_path_get_basename(file);
    return g_strdelimit(lk_path_stem(name), "+*, ", '_');
}
