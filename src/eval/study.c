#include "eval/study.h"

#include "base/arena.h"
#include "store/index.h"

#include <sys/stat.h>
#include <unistd.h>

lk_study lk_study_start(lk_index *index, const lk_eval_options *options)
{
    return (lk_study){index, options, .meter = {options->progress, options->context, {}},
                      .result = lk_arena_new(sizeof(lk_evaluation)), .written = g_ptr_array_new()};
}

void lk_study_clear(lk_study *study)
{
    for (size_t n = 0; n < study->record_count; n++) {
        g_free(study->records[n].average_precisions);
        g_free(study->records[n].glimpses);
        g_free(study->records[n].tag);
    }
    g_free(study->records);
    g_ptr_array_unref(study->written);
    g_clear_pointer(&study->labels, g_hash_table_unref);
    g_clear_pointer(&study->truth, lk_truth_free);
    g_clear_pointer(&study->roster, lk_roster_free);
    lk_view_free(study->view);
    lk_evaluation_free(study->result);
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool is_input(const lk_study *study, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    g_autofree char *absolute = g_canonicalize_filename(path, nullptr),
                    *real = realpath(path, nullptr);
    size_t entry;
    bool found = is_same_file(&file, study->options->truth) ||
                 is_same_file(&file, study->options->qrels) ||
                 is_same_file(&file, study->options->vectors) ||
                 is_same_file(&file, study->options->clues) ||
                 lk_finder_exact(study->roster->finder, absolute, &entry) ||
                 (real && lk_finder_exact(study->roster->finder, real, &entry));
    for (char **features = study->index->features; features && *features; features++)
        found |= is_same_file(&file, *features);
    return found;
}

static bool fail_used(const char *path, lk_error *error)
{
    return lk_fail(error, LK_ERROR_USAGE,
                   "this evaluation already uses %s; choose another name to write to", path);
}

bool lk_study_check_outputs(const lk_study *study, lk_error *error)
{
    const lk_eval_options *options = study->options;
    const char *paths[] = {options->plot, options->report, options->run, options->saved_qrels};
    for (size_t n = 0; n < G_N_ELEMENTS(paths); n++) {
        g_autofree char *folder = paths[n] ? g_path_get_dirname(paths[n]) : nullptr;
        if (paths[n] && is_input(study, paths[n]))
            return fail_used(paths[n], error);
        if (paths[n] && access(paths[n], W_OK) != 0 && access(folder, W_OK) != 0)
            return lk_fail_errno(error, "cannot write %s", paths[n]);
    }
    return true;
}

const char *lk_study_output(lk_study *study, const char *path, const char *tag, lk_error *error)
{
    const char *extension = strrchr(path, '.');
    if (!extension || strchr(extension, '/'))
        extension = path + strlen(path);
    char *name = tag ? g_strdup_printf("%.*s-%s%s", (int)(extension - path), path, tag, extension)
                     : g_strdup(path);
    lk_arena_keep(study->result, name);
    if (is_input(study, name) ||
        g_ptr_array_find_with_equal_func(study->written, name, g_str_equal, nullptr)) {
        fail_used(name, error);
        return nullptr;
    }
    g_ptr_array_add(study->written, name);
    return name;
}
