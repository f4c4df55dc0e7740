/* Methods that come from files of vectors: lk_import, lk_open_features and lk_remove_method. */
#include "feature/method.h"
#include "ingest/import.h"
#include "store/index.h"
#include "store/names.h"
#include "store/rows.h"

#include <unistd.h>

static bool check_name(const char *name, lk_error *error)
{
    if (!*name || strpbrk(name, "+*, \t\n") || strlen(name) > LK_METHOD_NAME_LIMIT)
        return lk_fail(error, LK_ERROR_USAGE,
                       "'%s' cannot name a method; use up to %d bytes, with no blank or + * ,",
                       name, LK_METHOD_NAME_LIMIT);
    return (!lk_method_find(name, nullptr) && g_ascii_strcasecmp(name, "all") != 0) ||
           lk_fail(error, LK_ERROR_USAGE, "the name %s is built in; choose another with --as",
                   name);
}

bool lk_import(lk_index *index, const lk_import_options *options, lk_import_report *report,
               lk_error *error)
{
    if (!options || !options->file)
        return lk_fail(error, LK_ERROR_USAGE, "there is no file to import");
    if (access(options->file, R_OK) != 0)
        return lk_fail_errno(error, "cannot read %s", options->file);
    g_autofree char *name =
        options->method ? g_strdup(options->method) : lk_import_name(options->file);
    lk_import_job job = {.options = *options, .threads = index->threads};
    job.options.method = name;
    g_autoptr(lk_writer) writer = check_name(name, error) ? lk_index_fill(index, error) : nullptr;
    if (!writer)
        return false;
    lk_import_report done;
    lk_db_begin(writer->db);
    if (!lk_import_into(writer->db, &job, &done, error) || !lk_db_commit(writer->db, error))
        return false;
    g_strlcpy(done.method, name, sizeof done.method);
    if (report)
        *report = done;
    return true;
}

static bool check_complete(const lk_index *index, const lk_stored_method *method, size_t n,
                           lk_error *error)
{
    g_autoptr(GHashTable) lacking = g_hash_table_new(nullptr, nullptr);
    if (!lk_method_find_lacking(index->memory, method, lacking))
        return true;
    g_autoptr(GList) items = g_hash_table_get_keys(lacking);
    lk_name *names =
        lk_names_of(index->memory, (int64_t)GPOINTER_TO_SIZE(items->data), &(lk_filter){});
    lk_set_error(error, LK_ERROR_INPUT,
                 "%s lacks '%s', which %s has; they must have the same names", index->features[n],
                 names->name, index->features[0]);
    lk_names_free(names);
    return false;
}

static bool add_features(lk_index *index, size_t n, lk_error *error)
{
    g_autofree char *name = lk_import_name(index->features[n]);
    lk_import_job job = {.options = {.file = index->features[n], .method = name},
                         .threads = index->threads,
                         .twin = n ? index->features[0] : nullptr};
    lk_import_report report;
    if (!lk_import_into(index->memory, &job, &report, error))
        return false;
    if (report.replaced)
        return lk_fail(error, LK_ERROR_USAGE, "two feature files are called %s; rename one", name);
    g_autoptr(GPtrArray) methods = lk_methods_load(index->memory);
    return lk_db_ok(index->memory, error) && check_complete(index, methods->pdata[n], n, error);
}

lk_index *lk_open_features(const char *const *files, const lk_open_options *options,
                           lk_error *error)
{
    lk_index *index = lk_index_in_memory(files, options);
    bool ready = (files && *files) || lk_fail(error, LK_ERROR_USAGE, "no feature file is given");
    lk_db_begin(index->memory);
    for (size_t n = 0; ready && files[n]; n++)
        ready = add_features(index, n, error);
    if (!ready || !lk_db_commit(index->memory, error))
        g_clear_pointer(&index, lk_close);
    return index;
}

bool lk_remove_method(lk_index *index, const char *name, size_t *removed, lk_error *error)
{
    g_autoptr(lk_writer) writer =
        lk_index_exists(index, error) ? lk_index_write(index, error) : nullptr;
    if (!writer)
        return false;
    lk_db_begin(writer->db);
    g_autoptr(GPtrArray) methods = lk_methods_load(writer->db);
    const lk_stored_method *method = lk_methods_find(methods, name, error);
    if (!lk_db_ok(writer->db, error) || !method)
        return false;
    const lk_method *built_in = lk_method_find(method->name, nullptr);
    if (method->kind != LK_KIND_ROW && !(built_in && built_in->learned))
        return lk_fail(error, LK_ERROR_USAGE,
                       "%s was not imported or learned, so it cannot be removed", name);
    if (removed)
        *removed = lk_method_count(writer->db, method);
    lk_method_drop(writer->db, method->name);
    lk_rows_sweep(writer->db);
    return lk_db_commit(writer->db, error);
}
