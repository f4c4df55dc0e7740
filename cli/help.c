#include "help.h"

#include "output.h"
#include "terminal/terminal.h"

enum {
    MARGIN = 2,
    OPTION_COLUMN = 26,
    CHOICE_COLUMN = 16,
    EXAMPLE_COLUMN = 6,
    NARROWEST = 60,
    WIDEST = 100,
};

/* Finishes a line on which `column` cells are used, wrapping `words` between `indent` and the
 * terminal's edge. */
static void append_wrapped(GString *page, size_t column, size_t indent, const char *words)
{
    size_t width = CLAMP(lk_terminal_size().columns, NARROWEST, WIDEST);
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word; word++) {
        size_t start = word == list ? indent : column + 1;
        if (start < column || start + strlen(*word) >= width) {
            g_string_append_c(page, '\n');
            column = 0;
            start = indent;
        }
        g_string_append_printf(page, "%*s%s", (int)(start - column), "", *word);
        column = start + strlen(*word);
    }
    g_string_append_c(page, '\n');
}

static void append_entry(GString *page, const char *term, size_t indent, const char *meaning)
{
    g_string_append_printf(page, "%*s%s ", MARGIN, "", term);
    append_wrapped(page, MARGIN + strlen(term) + 1, indent, meaning);
}

static void append_heading(GString *page, const char *heading)
{
    g_string_append_printf(page, "\n%s%s:%s\n", lk_style(LK_BOLD), heading, lk_style(LK_PLAIN));
}

char *lk_option_usage(const lk_option *option)
{
    GString *usage = g_string_new("    ");
    if (option->letter)
        g_string_printf(usage, "-%c, ", option->letter);
    g_string_append_printf(usage, "--%s", option->name);
    if (option->value)
        g_string_append_printf(usage, " %s", option->value);
    return g_string_free(usage, false);
}

static void append_options(GString *page, const char *heading, const lk_option *options)
{
    append_heading(page, heading);
    for (const lk_option *option = options; option->name; option++) {
        g_autofree char *usage = lk_option_usage(option);
        append_entry(page, usage, OPTION_COLUMN, option->help);
    }
}

static void append_choices(GString *page, const lk_option *option)
{
    g_autofree char *heading = g_strdup_printf("Choices for --%s", option->name);
    append_heading(page, heading);
    const lk_choice *choice = nullptr;
    for (size_t n = 0; (choice = lk_choice_at(*option->topic, n)); n++)
        append_entry(page, choice->name, CHOICE_COLUMN, choice->summary);
}

static void append_example(GString *page, const lk_example *example)
{
    g_string_append_printf(page, "%*s%s\n%s", MARGIN, "", example->line, lk_style(LK_DIM));
    append_wrapped(page, 0, EXAMPLE_COLUMN, example->effect);
    g_string_append(page, lk_style(LK_PLAIN));
}

static void append_overview(GString *page)
{
    g_string_append(page, "Usage: likeness COMMAND [OPTION...]\n\nLikeness can " LK_TAGLINE ".\n");
    append_heading(page, "Commands");
    for (const lk_command *const *command = lk_commands; *command; command++)
        append_entry(page, (*command)->name, CHOICE_COLUMN, (*command)->summary);
    append_options(page, "Options for every command", lk_common_options);
    append_heading(page, "Examples");
    for (const lk_command *const *command = lk_commands; *command; command++)
        append_example(page, (*command)->examples);
    g_string_append(page, "\nSee 'likeness COMMAND --help' for more on each.\n");
}

static void append_command(GString *page, const lk_command *command)
{
    g_string_append_printf(page, "Usage: likeness %s [OPTION...]", command->name);
    if (command->operands)
        g_string_append_printf(page, " %s", command->operands);
    g_string_append(page, "\n\n");
    append_wrapped(page, 0, 0, command->description);
    if (command->options)
        append_options(page, "Options", command->options);
    append_options(page, "Options for every command", lk_common_options);
    for (const lk_option *option = command->options; option && option->name; option++)
        if (option->topic)
            append_choices(page, option);
    append_heading(page, "Examples");
    for (const lk_example *example = command->examples; example->line; example++)
        append_example(page, example);
}

void lk_print_help(const lk_command *command)
{
    g_autoptr(GString) page = g_string_new(nullptr);
    if (command)
        append_command(page, command);
    else
        append_overview(page);
    lk_write(page);
}
