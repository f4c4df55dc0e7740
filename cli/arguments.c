#include "arguments.h"

#include "output.h"

#include <math.h>

/* An option as it was typed. */
typedef struct {
    char *spelling;    /* "--limit" or "-k" */
    const char *value; /* NULL when none was given */
} mention;

static void clear_mention(void *data)
{
    g_free(((mention *)data)->spelling);
}

static const lk_option *find_in(const lk_option *table, const char *spelling)
{
    bool is_long = spelling[1] == '-';
    for (const lk_option *option = table; option && option->name; option++)
        if (is_long ? g_str_equal(option->name, spelling + 2) : option->letter == spelling[1])
            return option;
    return nullptr;
}

const lk_option *lk_find_option(const lk_command *command, const char *spelling)
{
    const lk_option *option = find_in(lk_common_options, spelling);
    for (const lk_command *const *each = lk_commands; *each && !option; each++)
        if (!command || *each == command)
            option = find_in((*each)->options, spelling);
    return option;
}

static bool refuse_unknown(const lk_command *command, const char *spelling, lk_error *error)
{
    g_autoptr(GString) valid = g_string_new(nullptr);
    const lk_option *tables[] = {command ? command->options : nullptr, lk_common_options};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
        for (const lk_option *option = tables[t]; option && option->name; option++)
            g_string_append_printf(valid, "%s--%s", valid->len ? ", " : "", option->name);
    return lk_refuse(error, "%s has no option '%s'; choose from %s, or put -- before a file name",
                     command ? command->name : "likeness", spelling, valid->str);
}

static bool store_count(const lk_option *option, const mention *typed, lk_error *error)
{
    size_t most = option->most ? option->most : G_MAXINT32;
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(typed->value, 10, 1, most, &value, nullptr))
        return lk_refuse(error, "%s takes a whole number from 1 to %zu, not '%s'", typed->spelling,
                         most, typed->value);
    *option->count = value;
    return true;
}

static bool store_number(const mention *typed, double *number, lk_error *error)
{
    char *end = nullptr;
    *number = g_ascii_strtod(typed->value, &end);
    if (*end || !isfinite(*number) || *number < 0)
        return lk_refuse(error, "%s takes a number from 0 up, such as 0.25, not '%s'",
                         typed->spelling, typed->value);
    return true;
}

static bool store(const lk_option *option, const mention *typed, lk_error *error)
{
    if (option->flag) {
        *option->flag = true;
        return !typed->value || lk_refuse(error, "%s takes no value", typed->spelling);
    }
    if (!typed->value || (!*typed->value && !option->list))
        return lk_refuse(error, "%s needs a value: %s %s", typed->spelling, typed->spelling,
                         option->value);
    if (option->count)
        return store_count(option, typed, error);
    if (option->number)
        return store_number(typed, option->number, error);
    if (option->list) {
        if (!*option->list)
            *option->list = g_ptr_array_new_null_terminated(1, nullptr, true);
        g_ptr_array_add(*option->list, (char *)typed->value);
    } else if (*option->text && g_str_equal(option->value, "LIST")) {
        g_autofree char *both = g_strjoin(",", *option->text, typed->value, nullptr);
        *option->text = g_intern_string(both);
    } else {
        *option->text = typed->value;
    }
    return true;
}

static bool takes_value(const lk_command *command, const char *spelling)
{
    const lk_option *option = lk_find_option(command, spelling);
    return option && !option->flag;
}

/* Both of these return the last word they used. */

static char *const *split_long(char *const *word, const lk_command *command, GArray *mentions)
{
    size_t length = strcspn(*word, "=");
    mention typed = {.spelling = g_strndup(*word, length)};
    if ((*word)[length])
        typed.value = *word + length + 1;
    else if (word[1] && takes_value(command, typed.spelling))
        typed.value = *++word;
    g_array_append_val(mentions, typed);
    return word;
}

static char *const *split_letters(char *const *word, const lk_command *command, GArray *mentions)
{
    mention typed = {};
    for (const char *letter = *word + 1; *letter && !typed.value; letter++) {
        typed.spelling = g_strdup_printf("-%c", *letter);
        if (takes_value(command, typed.spelling))
            typed.value = letter[1] ? letter + 1 : word[1] ? *++word : nullptr;
        g_array_append_val(mentions, typed);
    }
    return word;
}

static bool split(char *const *words, const lk_command **command, GArray *mentions,
                  GPtrArray *operands, lk_error *error)
{
    bool literal = false;
    for (char *const *word = words; *word; word++) {
        if (!literal && g_str_equal(*word, "--")) {
            literal = true;
        } else if (!literal && (*word)[0] == '-' && (*word)[1]) {
            word = ((*word)[1] == '-' ? split_long : split_letters)(word, *command, mentions);
        } else if (*command) {
            g_ptr_array_add(operands, g_strdup(*word));
        } else if (g_str_equal(*word, "help")) {
            lk_common.help = true;
        } else {
            *command = lk_command_named(*word, error);
            if (!*command)
                return false;
        }
    }
    return true;
}

bool lk_parse_arguments(char *const *words, const lk_command **command, GPtrArray *operands,
                        lk_error *error)
{
    g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(mention));
    g_array_set_clear_func(mentions, clear_mention);
    if (!split(words, command, mentions, operands, error))
        return false;
    for (size_t n = 0; n < mentions->len; n++) {
        const mention *typed = &g_array_index(mentions, mention, n);
        const lk_option *option = lk_find_option(*command, typed->spelling);
        if (!option)
            return refuse_unknown(*command, typed->spelling, error);
        if (!store(option, typed, error))
            return false;
    }
    return true;
}
