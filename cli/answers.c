#include "answers.h"

#include "command.h"
#include "output.h"
#include "terminal/columns.h"
#include "terminal/terminal.h"
#include "terminal/text.h"
#include "terminal/thumbnails.h"

#include <math.h>

enum {
    MATCHES_SHOWN = 6
};

static void add_matches(lk_json *json, const lk_hit *hit)
{
    lk_json_open(json, "matches", '[');
    for (const lk_word_match *m = hit->matches; m < hit->matches + hit->match_count; m++) {
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "words", m->words);
        lk_json_text(json, "source", m->source);
        lk_json_text(json, "context", m->context);
        if (m->file)
            lk_json_name(json, "file", m->file);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_box(lk_json *json, lk_box box)
{
    lk_json_open(json, "box", '[');
    lk_json_count(json, nullptr, box.x);
    lk_json_count(json, nullptr, box.y);
    lk_json_count(json, nullptr, box.width);
    lk_json_count(json, nullptr, box.height);
    lk_json_close(json, ']');
}

void lk_json_hit(lk_json *json, const lk_hit *hit)
{
    lk_json_name(json, "name", hit->name);
    lk_json_number(json, "score", hit->score);
    if (!isnan(hit->distance))
        lk_json_number(json, "distance", hit->distance);
    lk_json_text(json, "kind", hit->kind);
    if (!isnan(hit->seconds))
        lk_json_number(json, "seconds", hit->seconds);
    if (hit->points) {
        lk_json_count(json, "points", hit->points);
        add_box(json, hit->box);
    }
    if (hit->offline)
        lk_json_bool(json, "offline", true);
    if (hit->match_count)
        add_matches(json, hit);
}

void lk_json_answer(lk_json *json, const lk_results *results)
{
    lk_json_name(json, "query", results->query);
    if (results->method)
        lk_json_text(json, "method", results->method);
    if (results->metric)
        lk_json_text(json, "metric", results->metric);
    lk_json_count(json, "examined", results->examined);
}

static void print_json(const lk_results *results, const lk_error *failure)
{
    lk_json *json = lk_json_start();
    lk_json_answer(json, results);
    if (failure)
        lk_json_text(json, "error", failure->message);
    lk_json_open(json, "results", '[');
    for (size_t n = 0; n < results->count; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_hit(json, &results->hits[n]);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
    lk_json_finish(json);
}

/* An empty line parts answers. Under -0 nothing does: xargs would take it for a name. */
static void print_names(const lk_answer_printer *printer, const lk_results *results)
{
    g_autoptr(GString) text = g_string_new(printer->printed && !lk_common.null ? "\n" : "");
    for (size_t n = 0; n < results->count; n++) {
        g_string_append(text, results->hits[n].name);
        g_string_append_c(text, lk_common.null ? '\0' : '\n');
    }
    lk_write(text);
}

/* What follows a name in the table. */
static char *remarks_on(const lk_hit *hit)
{
    GString *text = g_string_new(nullptr);
    lk_box box = hit->box;
    if (!isnan(hit->seconds))
        g_string_append_printf(text, "  (at %d:%02d)", (int)hit->seconds / 60,
                               (int)hit->seconds % 60);
    if (hit->points)
        g_string_append_printf(text, "  (at %d,%d,%d,%d)", box.x, box.y, box.width, box.height);
    return g_string_free(g_string_append(text, hit->offline ? "  (offline)" : ""), FALSE);
}

/* As in "  title: red, bus; folder: London". */
static char *matches_of(const lk_hit *hit)
{
    GString *text = g_string_new(nullptr);
    for (size_t n = 0; n < MIN(hit->match_count, MATCHES_SHOWN); n++) {
        const lk_word_match *m = &hit->matches[n];
        if (n && g_str_equal(m->source, m[-1].source))
            g_string_append_printf(text, ", %s", m->words);
        else
            g_string_append_printf(text, "%s%s: %s", n ? "; " : "  ", m->source, m->words);
    }
    return g_string_free(g_string_append(text, hit->match_count > MATCHES_SHOWN ? ", ..." : ""),
                         FALSE);
}

static void print_table(const lk_answer_printer *printer, const lk_results *results)
{
    if (printer->batch) {
        g_autofree char *query = lk_escape(results->query);
        lk_print("%s%s%s%s\n", printer->printed ? "\n" : "", lk_style(LK_BOLD), query,
                 lk_style(LK_PLAIN));
    }
    if (!results->count)
        return;
    g_autoptr(lk_columns) table = lk_columns_new("rrl");
    bool by_score = isnan(results->hits->distance);
    lk_columns_heading(table, (const char *[]){"#", by_score ? "score" : "distance", "file"});
    for (size_t n = 0; n < results->count; n++) {
        const lk_hit *hit = &results->hits[n];
        lk_columns_add(table, "%zu", n + 1);
        lk_columns_add(table, "%.4f", by_score ? hit->score : hit->distance);
        g_autofree char *remarks = remarks_on(hit), *matches = matches_of(hit);
        lk_columns_add(table, "%s%s%s", hit->name, remarks, matches);
    }
    lk_columns_print(table);
    if (printer->graphics)
        lk_print_thumbnails(printer->graphics, printer->index, results);
}

static void print_any(lk_answer_printer *printer, const lk_results *results,
                      const lk_error *failure)
{
    if (lk_common.json)
        print_json(results, failure);
    else if (lk_common.null || !lk_is_terminal())
        print_names(printer, results);
    else if (!failure)
        print_table(printer, results);
    printer->printed++;
}

void lk_print_answer(lk_answer_printer *printer, const lk_results *results)
{
    print_any(printer, results, nullptr);
    if (!results->count && !lk_common.json)
        lk_remark("no match for %s", *results->query ? results->query : "these filters");
}

void lk_print_no_answer(lk_answer_printer *printer, const char *query, const lk_error *failure)
{
    print_any(printer, &(lk_results){.query = query}, failure);
}
