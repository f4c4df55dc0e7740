#include "eval/report.h"

#include "base/outfile.h"
#include "eval/gallery.h"
#include "eval/graphs.h"
#include "eval/html.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\""
    " content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<title>Retrieval evaluation</title>\n<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;"
    " max-width: 78rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid #ccc }\n"
    ".table { overflow-x: auto; margin: 1rem 0 }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .6rem; text-align: right; white-space: nowrap }\n"
    "th:first-child { text-align: left }\n"
    "tbody th { font-weight: normal }\n"
    "thead th { border-bottom: 1px solid #1b1b1b }\n"
    "tbody tr:nth-child(even) { background: #f4f4f4 }\n"
    "tfoot { font-weight: bold; border-top: 1px solid #1b1b1b }\n"
    ".graphs { display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)) }\n"
    ".graphs img { width: 100% }\n"
    ".strip { display: grid; grid-template-columns: repeat(9, minmax(0, 1fr)); gap: .5rem;"
    " margin: .6rem 0; break-inside: avoid }\n"
    "figure { margin: 0; border-top: 4px solid #009e73; font-size: 12px; overflow-wrap: anywhere "
    "}\n"
    "figure.query { border-color: #1b1b1b; font-weight: bold }\n"
    "figure.wrong { border-top: 4px dashed #d55e00 }\n"
    "figure img { display: block; width: 100%; aspect-ratio: 4/3; object-fit: contain;"
    " background: #f4f4f4 }\n"
    "</style></head><body>\n<h1>Retrieval evaluation</h1>\n";

static void append_preamble(GString *page, const lk_study *study)
{
    const lk_eval_options *options = study->options;
    const lk_evaluation *result = study->result;
    const char *file = options->truth ? options->truth : options->qrels;
    g_autofree char *source = file ? g_path_get_basename(file) : g_strdup("their folders");
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text,
                    "%zu queries among %zu items, judged by %s. Each query is %s its results.",
                    result->trials->overall.queries, result->items, source,
                    options->keep_query ? "counted among" : "left out of");
    if (options->search.limit)
        g_string_append_printf(text, " Rankings stop at depth %zu.", options->search.limit);
    if (result->unmatched)
        g_string_append_printf(text, " Queries left out for having no match: %zu.",
                               result->unmatched);
    if (result->trial_count > 1)
        g_string_append(text,
                        " p is from a paired randomisation test of mAP against the first row.");
    lk_html_element(page, "p", text->str);
}

static void open_table(GString *page, const char *corner)
{
    g_string_append(page, "<div class=\"table\"><table><thead><tr>");
    lk_html_element(page, "th", corner);
}

static void append_measure_titles(GString *page, const lk_evaluation *result)
{
    lk_html_element(page, "th", "queries");
    for (size_t n = 0; n < result->measure_count; n++)
        lk_html_element(page, "th", result->measures[n].title);
}

static void append_scores(GString *page, const double *scores, size_t count)
{
    for (size_t n = 0; n < count; n++)
        lk_html_number(page, "%.4f", scores[n]);
}

static void append_summary(GString *page, const lk_evaluation *result)
{
    open_table(page, "combination");
    append_measure_titles(page, result);
    g_string_append(page, "<th>p</th><th>mean distance</th><th>examined</th><th>ms a query</th>"
                          "</tr></thead><tbody>\n");
    for (size_t n = 0; n < result->trial_count; n++) {
        const lk_trial *trial = &result->trials[n];
        g_string_append_printf(page, "<tr><th><a href=\"#trial-%zu\">", n + 1);
        lk_html_text(page, trial->title);
        g_string_append_printf(page, "</a></th><td>%zu</td>", trial->overall.queries);
        append_scores(page, trial->overall.measures, result->measure_count);
        lk_html_number(page, "%.4f", trial->p_value);
        lk_html_number(page, "%.4g", trial->mean_distance);
        lk_html_number(page, "%.0f", trial->examined);
        lk_html_number(page, "%.3f", 1e3 * trial->seconds);
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</tbody></table></div>\n");
}

static void append_row(GString *page, const lk_evaluation *result, const char *label,
                       const lk_scores *scores, bool recall)
{
    g_string_append(page, "<tr>");
    lk_html_element(page, "th", label);
    append_scores(page, recall ? scores->recall : scores->precision, result->depth_count);
    if (!recall) {
        lk_html_number(page, "%.0f", (double)scores->queries);
        append_scores(page, scores->measures, result->measure_count);
    }
    g_string_append(page, "</tr>\n");
}

static void append_concepts(GString *page, const lk_evaluation *result, const lk_trial *trial,
                            bool recall)
{
    open_table(page, recall ? "mean recall" : "mean precision");
    for (size_t n = 0; n < result->depth_count; n++)
        g_string_append_printf(page, "<th>%c@%zu</th>", recall ? 'R' : 'P', result->depths[n]);
    if (!recall)
        append_measure_titles(page, result);
    g_string_append(page, "</tr></thead><tbody>\n");
    for (size_t n = 0; n < trial->concept_count; n++)
        append_row(page, result, trial->concepts[n].label, &trial->concepts[n], recall);
    g_string_append(page, "</tbody><tfoot>");
    append_row(page, result, "all queries", &trial->overall, recall);
    g_string_append(page, "</tfoot></table></div>\n");
}

static bool append_graphs(GString *page, const lk_evaluation *result, const lk_trial *trial,
                          lk_error *error)
{
    g_string_append(page, "<div class=\"graphs\">");
    for (lk_graph graph = LK_AGAINST_RECALL; graph <= LK_AGAINST_DEPTH; graph++) {
        g_autoptr(GString) svg = lk_graph_draw(result, trial, graph, LK_SVG, error);
        if (!svg)
            return false;
        lk_html_image(page, "image/svg+xml", svg->str, svg->len,
                      graph == LK_AGAINST_DEPTH ? "Mean precision against depth"
                                                : "Mean precision against mean recall");
    }
    g_string_append(page, "</div>\n");
    return true;
}

bool lk_write_report(lk_study *study, lk_error *error)
{
    const lk_evaluation *result = study->result;
    const char *path = lk_study_output(study, study->options->report, nullptr, error);
    g_autoptr(GString) page = g_string_new(head);
    append_preamble(page, study);
    append_summary(page, result);
    if (!path || (result->trial_count > 1 && !append_graphs(page, result, nullptr, error)))
        return false;
    for (size_t n = 0; n < result->trial_count; n++) {
        const lk_trial *trial = &result->trials[n];
        g_string_append_printf(page, "<section id=\"trial-%zu\">", n + 1);
        lk_html_element(page, "h2", trial->title);
        if (!append_graphs(page, result, trial, error))
            return false;
        append_concepts(page, result, trial, false);
        append_concepts(page, result, trial, true);
        lk_append_gallery(page, study, &study->records[n]);
        g_string_append(page, "</section>\n");
    }
    return lk_write_file(path, g_string_append(page, "</body></html>\n"), error);
}
