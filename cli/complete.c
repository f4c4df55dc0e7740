#include "complete.h"

#include "arguments.h"
#include "output.h"

/* Where the words before the last leave the command line. */
typedef struct {
    const lk_command *command;
    const lk_option *waiting; /* for its value */
    size_t operands;
    bool literal; /* past "--" */
} position;

static position follow(char *const *words, size_t count)
{
    position at = {};
    for (size_t n = 0; n < count; n++) {
        if (at.waiting) {
            at.waiting = nullptr;
        } else if (!at.literal && g_str_equal(words[n], "--")) {
            at.literal = true;
        } else if (!at.literal && words[n][0] == '-' && words[n][1]) {
            const lk_option *option = lk_find_option(at.command, words[n]);
            bool alone = words[n][1] == '-' || !words[n][2];
            at.waiting = option && option->value && alone ? option : nullptr;
        } else if (at.command) {
            at.operands++;
        } else {
            at.command = lk_command_named(words[n], &(lk_error){});
        }
    }
    return at;
}

/* Offers the first `kept` bytes of `typed` followed by `ending`, if that goes on from `typed`. */
static void offer(const char *typed, size_t kept, const char *ending, const char *meaning)
{
    if (g_str_has_prefix(ending, typed + kept))
        lk_print("%.*s%s\t%s\n", (int)kept, typed, ending, meaning);
}

static void offer_options(const lk_option *options, const char *typed)
{
    for (const lk_option *option = options; option && option->name; option++) {
        g_autofree char *spelling = g_strconcat("--", option->name, nullptr);
        offer(typed, 0, spelling, option->help);
    }
}

static void offer_values(const lk_option *option, const char *typed)
{
    if (option->topic) {
        /* In a list or a fusion, only the last name is unfinished. */
        size_t kept = strlen(typed);
        while (kept && !strchr("=,+*", typed[kept - 1]))
            kept--;
        const lk_choice *choice = nullptr;
        for (size_t n = 0; (choice = lk_choice_at(*option->topic, n)); n++)
            offer(typed, kept, choice->name, choice->summary);
    } else if (strstr(option->value, "FILE") || strstr(option->value, "DIR")) {
        lk_print("files\n");
    }
}

/* A usage line may open with the words to choose from, as in "add|remove FILE...". */
static void offer_operands(const char *usage, size_t given, const char *typed)
{
    g_autofree char *first = g_strndup(usage, strcspn(usage, " "));
    g_auto(GStrv) actions = g_strsplit(first, "|", -1);
    if (given || !g_ascii_islower(first[0]))
        lk_print("files\n");
    else
        for (char **action = actions; *action; action++)
            offer(typed, 0, *action, "");
}

void lk_print_completions(char *const *words)
{
    size_t count = g_strv_length((char **)words);
    const char *typed = count ? words[--count] : "";
    position at = follow(words, count);
    bool is_option = !at.waiting && !at.literal && typed[0] == '-';
    if (at.waiting) {
        offer_values(at.waiting, typed);
    } else if (is_option && strchr(typed, '=')) {
        g_autofree char *spelling = g_strndup(typed, strcspn(typed, "="));
        const lk_option *option = lk_find_option(at.command, spelling);
        if (option && option->value)
            offer_values(option, typed);
    } else if (is_option) {
        offer_options(at.command ? at.command->options : nullptr, typed);
        offer_options(lk_common_options, typed);
    } else if (!at.command) {
        for (const lk_command *const *command = lk_commands; *command; command++)
            offer(typed, 0, (*command)->name, (*command)->summary);
    } else if (at.command->operands) {
        offer_operands(at.command->operands, at.operands, typed);
    }
}
