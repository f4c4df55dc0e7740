#include "command.h"

#include "output.h"

/* Each NAME is commands/NAME.c's lk_NAME_command. Help lists them in this order. */
// clang-format off
#define EACH_COMMAND(X) \
    X(index)            \
    X(search)           \
    X(dupes)            \
    X(serve)            \
    X(rank)             \
    X(regions)          \
    X(eval)             \
    X(import)           \
    X(export)           \
    X(tag)              \
    X(merge)            \
    X(remove)           \
    X(info)             \
    X(check)
// clang-format on

#define DECLARATION(name) extern const lk_command lk_##name##_command;
#define ENTRY(name) &lk_##name##_command,

EACH_COMMAND(DECLARATION)
const lk_command *const lk_commands[] = {EACH_COMMAND(ENTRY) nullptr};

lk_common_settings lk_common;

const lk_option lk_common_options[] = {
    {"index", 0, "DIR",
     "where the index is kept (default: $LIKENESS_INDEX, else $XDG_DATA_HOME/likeness/index)",
     .text = &lk_common.index},
    {"json", 0, nullptr, "print JSON, one object a line", .flag = &lk_common.json},
    {"null", '0', nullptr, "end names with NUL instead of a newline, in output and in lists",
     .flag = &lk_common.null},
    {"threads", 0, "N", "use at most N threads (default: one for each core)",
     .count = &lk_common.threads},
    {"quiet", 'q', nullptr, "leave out progress, summaries and warnings", .flag = &lk_common.quiet},
    {"help", 'h', nullptr, "show help", .flag = &lk_common.help},
    {"version", 0, nullptr, "show the version", .flag = &lk_common.version},
    {},
};

const lk_command *lk_command_named(const char *name, lk_error *error)
{
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const lk_command *const *command = lk_commands; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
        g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", (*command)->name);
    }
    lk_refuse(error, "there is no command '%s'; choose from %s", name, valid->str);
    return nullptr;
}
