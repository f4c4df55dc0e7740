#include "categories.h"
#include "command.h"
#include "json.h"
#include "output.h"
#include "terminal/columns.h"

static bool categories;

static const lk_option options[] = {
    {"categories", 0, nullptr,
     "list the folder names, keywords and tags instead, with their counts", .flag = &categories},
    {},
};

static const lk_example examples[] = {
    {"likeness info", "what is indexed, and where the index is"},
    {"likeness info --json | jq .items", "count the distinct items"},
    {},
};

static void add_folder(lk_json *json, const lk_folder_info *folder)
{
    lk_json_open(json, nullptr, '{');
    lk_json_name(json, "name", folder->path);
    lk_json_count(json, "files", folder->files);
    lk_json_bool(json, "offline", folder->offline);
    if (folder->share)
        lk_json_text(json, "share", folder->share);
    lk_json_open(json, "excludes", '[');
    for (const char *const *glob = folder->excludes; glob && *glob; glob++)
        lk_json_text(json, nullptr, *glob);
    lk_json_close(json, ']');
    lk_json_close(json, '}');
}

static void add_clustering(lk_json *json, const lk_cluster_info *clustering)
{
    lk_json_open(json, nullptr, '{');
    lk_json_text(json, "metric", clustering->metric);
    lk_json_count(json, "clusters", clustering->clusters);
    lk_json_open(json, "votes", '{');
    for (size_t n = 0; n < clustering->vote_count; n++)
        lk_json_count(json, clustering->votes[n].index, clustering->votes[n].clusters);
    lk_json_close(json, '}');
    lk_json_number(json, "c_same", clustering->c_same);
    lk_json_number(json, "c_diff", clustering->c_diff);
    lk_json_number(json, "reach", clustering->reach);
    lk_json_count(json, "items", clustering->items);
    lk_json_count(json, "changes", clustering->changes);
    lk_json_close(json, '}');
}

static void add_method(lk_json *json, const lk_method_info *method)
{
    lk_json_open(json, nullptr, '{');
    lk_json_text(json, "name", method->name);
    lk_json_count(json, "version", method->version);
    lk_json_count(json, "dimensions", method->dimensions);
    if (method->model) {
        lk_json_name(json, "model", method->model);
        lk_json_text(json, "fingerprint", method->fingerprint);
        lk_json_text(json, "precision", method->precision);
    }
    lk_json_count(json, "items", method->items);
    lk_json_bool(json, "current", method->current);
    lk_json_open(json, "clusterings", '[');
    for (size_t n = 0; n < method->clustering_count; n++)
        add_clustering(json, &method->clusterings[n]);
    lk_json_close(json, ']');
    lk_json_close(json, '}');
}

static void print_json(const lk_info *info)
{
    lk_json *json = lk_json_start();
    lk_json_name(json, "directory", info->directory);
    lk_json_count(json, "format", info->format);
    lk_json_text(json, "kernels", info->kernels);
    lk_json_count(json, "items", info->items);
    lk_json_count(json, "files", info->files);
    lk_json_count(json, "offline", info->offline);
    lk_json_count(json, "missing", info->missing);
    lk_json_count(json, "skipped", info->skipped);
    lk_json_count(json, "catalog_bytes", info->catalog_bytes);
    lk_json_count(json, "cache_bytes", info->cache_bytes);
    lk_json_open(json, "folders", '[');
    for (size_t n = 0; n < info->folder_count; n++)
        add_folder(json, &info->folders[n]);
    lk_json_close(json, ']');
    lk_json_open(json, "methods", '[');
    for (size_t n = 0; n < info->method_count; n++)
        add_method(json, &info->methods[n]);
    lk_json_close(json, ']');
    lk_json_finish(json);
}

static void add_trouble(lk_columns *table, const char *label, size_t files, const char *advice)
{
    if (!files)
        return;
    lk_columns_add(table, "%s", label);
    lk_columns_add(table, "%zu file%s (%s)", files, lk_plural(files), advice);
}

static void print_totals(const lk_info *info)
{
    g_autofree char *catalog = g_format_size(info->catalog_bytes);
    g_autofree char *cache = g_format_size(info->cache_bytes);
    g_autoptr(lk_columns) table = lk_columns_new("ll");
    lk_columns_add(table, "index");
    lk_columns_add(table, "%s (format %d)", info->directory, info->format);
    lk_columns_add(table, "items");
    lk_columns_add(table, "%zu, in %zu file%s", info->items, info->files, lk_plural(info->files));
    add_trouble(table, "offline", info->offline, "still searchable");
    add_trouble(table, "missing", info->missing, "'likeness index --prune' forgets them");
    add_trouble(table, "skipped", info->skipped, "'likeness index' says why");
    lk_columns_add(table, "size");
    lk_columns_add(table, "%s, and %s of cache", catalog, cache);
    lk_columns_add(table, "kernels");
    lk_columns_add(table, "%s", info->kernels);
    lk_columns_print(table);
}

static void print_folders(const lk_info *info)
{
    g_autoptr(lk_columns) table = lk_columns_new("rl");
    lk_columns_heading(table, (const char *[]){"files", "folder"});
    for (size_t n = 0; n < info->folder_count; n++) {
        const lk_folder_info *folder = &info->folders[n];
        g_autoptr(GString) notes = g_string_new(folder->offline ? "  (offline)" : "");
        if (folder->share)
            g_string_append_printf(notes, "  (only %s)", folder->share);
        for (const char *const *glob = folder->excludes; glob && *glob; glob++)
            g_string_append_printf(notes, "%s%s", glob == folder->excludes ? "  without " : ", ",
                                   *glob);
        lk_columns_add(table, "%zu", folder->files);
        lk_columns_add(table, "%s%s", folder->path, notes->str);
    }
    lk_print("\n");
    lk_columns_print(table);
}

static void print_methods(const lk_info *info)
{
    g_autoptr(lk_columns) table = lk_columns_new("lrrl");
    lk_columns_heading(table, (const char *[]){"method", "items", "values", "version"});
    for (size_t n = 0; n < info->method_count; n++) {
        const lk_method_info *method = &info->methods[n];
        lk_columns_add(table, "%s", method->name);
        lk_columns_add(table, "%zu", method->items);
        if (method->dimensions)
            lk_columns_add(table, "%zu", method->dimensions);
        else
            lk_columns_add(table, "varies");
        lk_columns_add(table, "%d%s", method->version,
                       method->current ? "" : "  (out of date; run 'likeness index')");
    }
    lk_print("\n");
    lk_columns_print(table);
}

static void print_models(const lk_info *info)
{
    static const char *const gains[][2] = {{"dinov2", "match examples by what is in them"},
                                           {"clip", "let --text find photos that have no words"}};
    g_autoptr(lk_columns) table = lk_columns_new("ll");
    lk_columns_heading(table, (const char *[]){"model", "from"});
    for (size_t n = 0; n < G_N_ELEMENTS(gains); n++) {
        const lk_method_info *method = info->methods, *end = method + info->method_count;
        while (method < end && !(method->model && g_str_equal(method->name, gains[n][0])))
            method++;
        lk_columns_add(table, "%s", gains[n][0]);
        if (method < end)
            lk_columns_add(table, "%s (%s)", method->model, method->precision);
        else
            lk_columns_add(table, "none; 'likeness index --model %s' would %s", gains[n][0],
                           gains[n][1]);
    }
    lk_print("\n");
    lk_columns_print(table);
}

static void print_clustering(const char *method, const lk_cluster_info *clustering)
{
    g_autoptr(GString) votes = g_string_new(nullptr);
    for (size_t n = 0; n < clustering->vote_count; n++)
        g_string_append_printf(votes, "%s%s %zu", n ? ", " : "", clustering->votes[n].index,
                               clustering->votes[n].clusters);
    g_autoptr(lk_columns) table = lk_columns_new("ll");
    lk_columns_add(table, "clusters");
    lk_columns_add(table, "K = %zu, for %s under %s", clustering->clusters, method,
                   clustering->metric);
    lk_columns_add(table, "votes");
    lk_columns_add(table, "%s", votes->str);
    lk_columns_add(table, "shell");
    lk_columns_add(table, "c_same %.4g, c_diff %.4g, reach %.4g", clustering->c_same,
                   clustering->c_diff, clustering->reach);
    lk_columns_add(table, "trees");
    lk_columns_add(table, "%zu item%s; %zu added or removed since clustering", clustering->items,
                   lk_plural(clustering->items), clustering->changes);
    lk_print("\n");
    lk_columns_print(table);
}

static void print_clusterings(const lk_info *info)
{
    for (size_t m = 0; m < info->method_count; m++)
        for (size_t n = 0; n < info->methods[m].clustering_count; n++)
            print_clustering(info->methods[m].name, &info->methods[m].clusterings[n]);
}

static bool run(const lk_invocation *call, lk_error *error)
{
    if (categories)
        return lk_print_categories(call->index, error);
    lk_info *info = lk_get_info(call->index, error);
    if (!info)
        return false;
    if (lk_common.json) {
        print_json(info);
    } else {
        print_totals(info);
        print_folders(info);
        print_methods(info);
        print_models(info);
        print_clusterings(info);
    }
    lk_info_free(info);
    return true;
}

const lk_command lk_info_command = {
    .name = "info",
    .summary = "describe the index",
    .description = "Shows where the index is, how large it is, and which folders and methods it "
                   "holds. Files with the same bytes count as one image. After a search with "
                   "--via cluster or shell, it also shows that method's clusters.",
    .options = options,
    .examples = examples,
    .run = run,
};
