#include "eval/graphs.h"

#include "base/outfile.h"
#include "eval/chart.h"

enum {
    MOST_KEYS = 14,  /* with more concepts, only their mean is named */
    MOST_LINES = 500 /* and with very many, only some are drawn */
};

static void widen(lk_chart *chart, const lk_scores *scores)
{
    for (size_t n = 0; n < chart->points; n++) {
        chart->x.most = MAX(chart->x.most, scores->recall[n]);
        chart->y.most = MAX(chart->y.most, scores->precision[n]);
    }
}

/* The graphs of all trials have the same axes, so that they can be laid side by side. */
static void set_ranges(lk_chart *chart, const lk_evaluation *evaluation, bool by_concept)
{
    for (size_t t = 0; t < evaluation->trial_count; t++) {
        const lk_trial *trial = &evaluation->trials[t];
        widen(chart, &trial->overall);
        for (size_t c = 0; by_concept && c < trial->concept_count; c++)
            widen(chart, &trial->concepts[c]);
    }
}

/* `depths` are the x values, or NULL for recall. */
static void add_line(GArray *lines, const char *label, const lk_scores *scores,
                     const double *depths, bool bold)
{
    lk_series line = {label, depths ? depths : scores->recall, scores->precision, bold};
    g_array_append_val(lines, line);
}

static GArray *list_lines(const lk_evaluation *evaluation, const lk_trial *trial,
                          const double *depths)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(lk_series));
    for (size_t t = 0; !trial && t < evaluation->trial_count; t++)
        add_line(lines, evaluation->trials[t].title, &evaluation->trials[t].overall, depths, false);
    if (!trial)
        return lines;
    size_t count = trial->concept_count;
    for (size_t c = 0; c < count; c += 1 + count / MOST_LINES)
        add_line(lines, count <= MOST_KEYS ? trial->concepts[c].label : nullptr,
                 &trial->concepts[c], depths, false);
    if (!count || count > MOST_KEYS)
        add_line(lines, "all queries", &trial->overall, depths, true);
    return lines;
}

static char *list_depths(const lk_evaluation *evaluation)
{
    GString *note =
        g_string_new(evaluation->depth_count > 1 ? "From left to right, depths" : "Depth");
    for (size_t n = 0; n < evaluation->depth_count; n++)
        g_string_append_printf(note, "%s %zu", n ? "," : "", evaluation->depths[n]);
    return g_string_free(note, FALSE);
}

GString *lk_graph_draw(const lk_evaluation *evaluation, const lk_trial *trial, lk_graph graph,
                       lk_page_format format, lk_error *error)
{
    bool by_depth = graph == LK_AGAINST_DEPTH;
    g_autofree double *depths = g_new(double, evaluation->depth_count);
    for (size_t n = 0; n < evaluation->depth_count; n++)
        depths[n] = (double)evaluation->depths[n];
    g_autoptr(GArray) lines = list_lines(evaluation, trial, by_depth ? depths : nullptr);
    g_autofree char *note = by_depth ? nullptr : list_depths(evaluation);
    g_autofree char *title = g_strdup_printf("Precision vs. %s (%s)", by_depth ? "Depth" : "Recall",
                                             trial ? trial->title : "all combinations");
    lk_chart chart = {
        .title = title,
        .note = note,
        .x = {.title = by_depth ? "Depth" : "Mean Recall", .logarithmic = by_depth},
        .y = {.title = "Mean Precision"},
        .series = (const void *)lines->data,
        .count = lines->len,
        .points = evaluation->depth_count,
    };
    set_ranges(&chart, evaluation, trial != nullptr);
    return lk_chart_draw(&chart, format, error);
}

static bool write_graph(lk_study *study, const lk_trial *trial, lk_graph graph, const char *tag,
                        lk_error *error)
{
    lk_page_format format;
    const char *path = lk_study_output(study, study->options->plot, tag, error);
    if (!path || !lk_page_format_of(path, &format, error))
        return false;
    g_autoptr(GString) bytes = lk_graph_draw(study->result, trial, graph, format, error);
    return bytes && lk_write_file(path, bytes, error);
}

static bool write_pair(lk_study *study, const lk_trial *trial, const char *tag, lk_error *error)
{
    g_autofree char *depth_tag = tag ? g_strconcat(tag, "-depth", nullptr) : g_strdup("depth");
    return write_graph(study, trial, LK_AGAINST_RECALL, tag, error) &&
           write_graph(study, trial, LK_AGAINST_DEPTH, depth_tag, error);
}

bool lk_write_graphs(lk_study *study, lk_error *error)
{
    const lk_evaluation *result = study->result;
    if (result->trial_count == 1)
        return write_pair(study, result->trials, nullptr, error);
    bool written = write_pair(study, nullptr, nullptr, error);
    for (size_t n = 0; written && n < result->trial_count; n++)
        written = write_pair(study, &result->trials[n], study->records[n].tag, error);
    return written;
}
