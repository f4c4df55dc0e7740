#include "manual.h"

#include "help.h"
#include "output.h"

static const lk_example exit_statuses[] = {
    {"0", "done, also when nothing matched or some files were skipped and listed"},
    {"1", "failed; one line on standard error says why, and what to do next"},
    {"2", "wrong usage"},
    {},
};

static const lk_example environment[] = {
    {"LIKENESS_INDEX", "where the index is kept, unless --index says"},
    {"LIKENESS_DECODE_SECONDS", "how long a decoder may take over one file"},
    {"LIKENESS_DECODER", "the program that decodes images, if not the installed likeness-decoder"},
    {"LIKENESS_FFMPEG", "the program that decodes video and sound, if not ffmpeg on the PATH"},
    {"LIKENESS_KERNELS", "a lesser instruction set than the best: avx512, avx2 or plain"},
    {"HF_HOME, HF_ENDPOINT, HF_HUB_OFFLINE", "where models are kept, and whence they come"},
    {"NO_COLOR", "print no colour"},
    {},
};

/* One line of text, in which nothing means anything to roff. */
static void append_text(GString *page, const char *before, const char *text, const char *after)
{
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\\", "\\e", 0);
    g_string_replace(line, "-", "\\-", 0);
    g_string_replace(line, "'", "\\(aq", 0);
    g_string_replace(line, "\"", "\\(dq", 0);
    g_string_replace(line, "^", "\\(ha", 0);
    g_string_replace(line, "~", "\\(ti", 0);
    g_string_append_printf(page, "%s\\&%s%s\n", before, line->str, after);
}

static void append_entry(GString *page, const char *term, const char *meaning)
{
    append_text(page, ".TP\n\\fB", term, "\\fR");
    append_text(page, "", meaning, "");
}

static void append_entries(GString *page, const char *heading, const lk_example *entries)
{
    g_string_append(page, heading);
    for (const lk_example *entry = entries; entry->line; entry++)
        append_entry(page, entry->line, entry->effect);
}

static void append_options(GString *page, const lk_option *options)
{
    for (const lk_option *option = options; option && option->name; option++) {
        g_autofree char *term = lk_option_usage(option);
        append_entry(page, g_strchug(term), option->help);
    }
}

static void append_command(GString *page, const lk_command *command)
{
    g_autofree char *usage = g_strjoin(" ", "likeness", command->name, command->operands, nullptr);
    append_text(page, ".SS ", usage, "");
    append_text(page, "", command->description, "");
    append_options(page, command->options);
    append_entries(page, ".PP\nExamples:\n", command->examples);
}

/* Each topic once, under the first option that takes it. */
static void append_choices(GString *page)
{
    unsigned listed = 0;
    for (const lk_command *const *command = lk_commands; *command; command++) {
        for (const lk_option *option = (*command)->options; option && option->name; option++) {
            if (!option->topic || listed & 1U << *option->topic)
                continue;
            listed |= 1U << *option->topic;
            append_text(page, ".SS For \\-\\-", option->name, "");
            const lk_choice *choice = nullptr;
            for (size_t n = 0; (choice = lk_choice_at(*option->topic, n)); n++)
                append_entry(page, choice->name, choice->summary);
        }
    }
}

void lk_print_manual(void)
{
    g_autoptr(GString) page = g_string_new(nullptr);
    g_string_printf(page, ".TH LIKENESS 1 \"\" \"likeness %s\"\n", lk_version());
    append_text(page, ".SH NAME\n", "likeness - " LK_TAGLINE, "");
    g_string_append(page, ".SH SYNOPSIS\n.B likeness\nCOMMAND [OPTION...]\n.SH COMMANDS\n");
    for (const lk_command *const *command = lk_commands; *command; command++)
        append_command(page, *command);
    g_string_append(page, ".SH OPTIONS FOR EVERY COMMAND\n");
    append_options(page, lk_common_options);
    g_string_append(page, ".SH CHOICES\n");
    append_choices(page);
    append_entries(page, ".SH EXIT STATUS\n", exit_statuses);
    append_entries(page, ".SH ENVIRONMENT\n", environment);
    lk_write(page);
}
