#include "terminal/columns.h"

#include "output.h"
#include "terminal/terminal.h"
#include "terminal/text.h"

enum {
    GAP = 2
};

struct lk_columns {
    const char *alignments;
    size_t count;
    bool headed;
    GPtrArray *cells;
    size_t widths[];
};

lk_columns *lk_columns_new(const char *alignments)
{
    size_t count = strlen(alignments);
    lk_columns *table = g_malloc0(sizeof *table + count * sizeof *table->widths);
    table->alignments = alignments;
    table->count = count;
    table->cells = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void lk_columns_free(lk_columns *table)
{
    g_ptr_array_unref(table->cells);
    g_free(table);
}

void lk_columns_heading(lk_columns *table, const char *const *titles)
{
    table->headed = true;
    for (size_t n = 0; n < table->count; n++)
        lk_columns_add(table, "%s", titles[n]);
}

void lk_columns_add(lk_columns *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *cell = lk_escape(bytes);
    size_t column = table->cells->len % table->count, width = lk_cell_count(cell);
    table->widths[column] = MAX(table->widths[column], width);
    g_ptr_array_add(table->cells, cell);
}

static void append_row(GString *text, const lk_columns *table, size_t first)
{
    size_t owed = 0; /* spaces wait for the next cell, so that no line ends in them */
    for (size_t n = 0; n < table->count; n++) {
        const char *cell = table->cells->pdata[first + n];
        size_t spare = table->widths[n] - lk_cell_count(cell);
        size_t before = table->alignments[n] == 'r' ? spare : 0;
        g_string_append_printf(text, "%*s%s", (int)(owed + before), "", cell);
        owed = spare - before + GAP;
    }
}

void lk_columns_print(const lk_columns *table)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t first = 0; first < table->cells->len; first += table->count) {
        bool heading = table->headed && first == 0;
        g_string_append(text, heading ? lk_style(LK_DIM) : "");
        append_row(text, table, first);
        g_string_append_printf(text, "%s\n", heading ? lk_style(LK_PLAIN) : "");
    }
    lk_write(text);
}
