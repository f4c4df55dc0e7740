#include "scores.h"

#include "json.h"
#include "output.h"
#include "terminal/columns.h"
#include "terminal/terminal.h"
#include "terminal/text.h"

#include <math.h>

enum {
    MOST_CONCEPTS_SHOWN = 50
};

/* A table whose first column is names and whose others are numbers. Empties `titles`. */
static lk_columns *new_table(GStrvBuilder *titles)
{
    g_auto(GStrv) heading = g_strv_builder_end(titles);
    g_autofree char *alignments = g_strnfill(g_strv_length(heading), 'r');
    alignments[0] = 'l';
    lk_columns *table = lk_columns_new(g_intern_string(alignments));
    lk_columns_heading(table, (const char *const *)heading);
    return table;
}

static void add_cells(lk_columns *table, const double *scores, size_t count)
{
    for (size_t n = 0; n < count; n++)
        if (isnan(scores[n]))
            lk_columns_add(table, "-");
        else
            lk_columns_add(table, "%.4f", scores[n]);
}

static void print_summary(const lk_evaluation *e)
{
    g_autoptr(GStrvBuilder) titles = g_strv_builder_new();
    g_strv_builder_add(titles, "combination");
    for (size_t n = 0; n < e->measure_count; n++)
        g_strv_builder_add(titles, e->measures[n].title);
    size_t deepest = e->depth_count - 1;
    g_autofree char *precision = g_strdup_printf("P@%zu", e->depths[deepest]);
    g_strv_builder_add_many(titles, "p", "distance", "examined", precision, "ms", nullptr);
    g_autoptr(lk_columns) table = new_table(titles);
    for (const lk_trial *trial = e->trials; trial < e->trials + e->trial_count; trial++) {
        lk_columns_add(table, "%s", trial->title);
        add_cells(table, trial->overall.measures, e->measure_count);
        add_cells(table, &trial->p_value, 1);
        add_cells(table, &trial->mean_distance, 1);
        lk_columns_add(table, "%.0f", trial->examined);
        add_cells(table, &trial->overall.precision[deepest], 1);
        lk_columns_add(table, "%.3f", 1e3 * trial->seconds);
    }
    lk_columns_print(table);
}

static void print_depths(const lk_evaluation *e, const lk_trial *trial, bool recall)
{
    g_autoptr(GStrvBuilder) titles = g_strv_builder_new();
    g_strv_builder_add(titles, recall ? "recall" : "precision");
    for (size_t n = 0; n < e->depth_count; n++) {
        g_autofree char *title = g_strdup_printf("%c@%zu", recall ? 'R' : 'P', e->depths[n]);
        g_strv_builder_add(titles, title);
    }
    g_strv_builder_add(titles, recall ? "queries" : e->measures->title);
    g_autoptr(lk_columns) table = new_table(titles);
    size_t shown = trial->concept_count <= MOST_CONCEPTS_SHOWN ? trial->concept_count : 0;
    for (size_t n = 0; n <= shown; n++) {
        const lk_scores *scores = n < shown ? &trial->concepts[n] : &trial->overall;
        lk_columns_add(table, "%s", n < shown ? scores->label : "all queries");
        add_cells(table, recall ? scores->recall : scores->precision, e->depth_count);
        if (recall)
            lk_columns_add(table, "%zu", scores->queries);
        else
            add_cells(table, scores->measures, 1);
    }
    lk_columns_print(table);
    lk_print("\n");
}

void lk_print_score_tables(const lk_evaluation *e)
{
    for (const lk_trial *trial = e->trials; trial < e->trials + e->trial_count; trial++) {
        g_autofree char *title = lk_escape(trial->title);
        lk_print("%s%s%s\n", lk_style(LK_BOLD), title, lk_style(LK_PLAIN));
        print_depths(e, trial, false);
        print_depths(e, trial, true);
    }
    print_summary(e);
    if (e->trials->concept_count > MOST_CONCEPTS_SHOWN)
        lk_remark("--csv, --json and --report list each of the %zu concepts",
                  e->trials->concept_count);
}

static void add_by_depth(lk_json *json, const lk_evaluation *e, const char *key,
                         const double *scores)
{
    lk_json_open(json, key, '{');
    for (size_t n = 0; n < e->depth_count; n++) {
        g_autofree char *depth = g_strdup_printf("%zu", e->depths[n]);
        lk_json_number(json, depth, scores[n]);
    }
    lk_json_close(json, '}');
}

static void add_scores(lk_json *json, const lk_evaluation *e, const lk_scores *scores)
{
    lk_json_count(json, "queries", scores->queries);
    for (size_t n = 0; n < e->measure_count; n++)
        lk_json_number(json, e->measures[n].name, scores->measures[n]);
    add_by_depth(json, e, "precision", scores->precision);
    add_by_depth(json, e, "recall", scores->recall);
}

void lk_print_score_json(const lk_evaluation *e)
{
    for (const lk_trial *trial = e->trials; trial < e->trials + e->trial_count; trial++) {
        lk_json *json = lk_json_start();
        lk_json_text(json, "method", trial->method);
        lk_json_text(json, "metric", trial->metric);
        lk_json_text(json, "via", trial->route);
        if (trial->normalize)
            lk_json_text(json, "normalize", trial->normalize);
        if (trial->rerank)
            lk_json_text(json, "rerank", trial->rerank);
        add_scores(json, e, &trial->overall);
        lk_json_number(json, "p_value", trial->p_value);
        lk_json_number(json, "mean_distance", trial->mean_distance);
        lk_json_number(json, "examined", trial->examined);
        lk_json_number(json, "seconds", trial->seconds);
        lk_json_count(json, "items", e->items);
        lk_json_count(json, "unmatched", e->unmatched);
        lk_json_open(json, "concepts", '{');
        for (size_t n = 0; n < trial->concept_count; n++) {
            lk_json_open_named(json, trial->concepts[n].name);
            lk_json_text(json, "label", trial->concepts[n].label);
            add_scores(json, e, &trial->concepts[n]);
            lk_json_close(json, '}');
        }
        lk_json_close(json, '}');
        lk_json_finish(json);
    }
}

/* An apostrophe keeps a spreadsheet from running text as a formula. */
static void append_text(GString *row, const char *text)
{
    g_autoptr(GString) field = g_string_new(text);
    if (field->len && strchr("=+-@\t\r", *text))
        g_string_prepend_c(field, '\'');
    g_string_replace(field, "\"", "\"\"", 0);
    const char *quote = strpbrk(field->str, "\",;\t\r\n") ? "\"" : "";
    g_string_append_printf(row, "%s%s%s,", quote, field->str, quote);
}

static void append_numbers(GString *row, const double *values, size_t count)
{
    for (size_t n = 0; n < count; n++)
        if (isnan(values[n]))
            g_string_append_c(row, ',');
        else
            g_string_append_printf(row, ",%.6g", values[n]);
}

static void append_row(GString *csv, const lk_evaluation *e, const lk_trial *trial,
                       const lk_scores *scores)
{
    const char *texts[] = {trial->method, trial->metric, trial->route, trial->normalize,
                           trial->rerank, scores->name,  scores->label};
    for (size_t n = 0; n < G_N_ELEMENTS(texts); n++)
        append_text(csv, texts[n]);
    g_string_append_printf(csv, "%zu", scores->queries);
    append_numbers(csv, scores->measures, e->measure_count);
    append_numbers(csv, scores->precision, e->depth_count);
    append_numbers(csv, scores->recall, e->depth_count);
    if (scores == &trial->overall)
        append_numbers(
            csv, (double[]){trial->p_value, trial->mean_distance, trial->examined, trial->seconds},
            4);
    else
        g_string_append(csv, ",,,,");
    g_string_append_c(csv, '\n');
}

void lk_print_score_csv(const lk_evaluation *e)
{
    g_autoptr(GString) csv =
        g_string_new("method,metric,via,normalize,rerank,concept,label,queries");
    for (size_t n = 0; n < e->measure_count; n++)
        g_string_append_printf(csv, ",%s", e->measures[n].name);
    for (size_t n = 0; n < e->depth_count; n++)
        g_string_append_printf(csv, ",precision@%zu", e->depths[n]);
    for (size_t n = 0; n < e->depth_count; n++)
        g_string_append_printf(csv, ",recall@%zu", e->depths[n]);
    g_string_append(csv, ",p_value,mean_distance,examined,seconds\n");
    for (const lk_trial *trial = e->trials; trial < e->trials + e->trial_count; trial++) {
        append_row(csv, e, trial, &trial->overall);
        for (size_t n = 0; n < trial->concept_count; n++)
            append_row(csv, e, trial, &trial->concepts[n]);
    }
    lk_write(csv);
}
