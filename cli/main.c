#include "arguments.h"
#include "complete.h"
#include "help.h"
#include "interrupt.h"
#include "manual.h"
#include "name_list.h"
#include "output.h"

#include <signal.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

/* An empty name is most often an unset shell variable, and must not come to mean ".". */
static bool check_operands(const lk_command *command, const GPtrArray *words, lk_error *error)
{
    if (words->len && !command->operands)
        return lk_refuse(error,
                         "%s takes no '%s' by itself; each file or folder needs its own option, "
                         "such as --index, from 'likeness %s --help'",
                         command->name, (const char *)words->pdata[0], command->name);
    for (size_t n = 0; n < words->len; n++)
        if (!*(const char *)words->pdata[n])
            return lk_refuse(error, "an argument of %s is empty; give a name", command->name);
    return true;
}

static bool expand_operands(const GPtrArray *words, GPtrArray *operands, lk_error *error)
{
    for (size_t n = 0; n < words->len; n++) {
        if (!g_str_equal(words->pdata[n], "-"))
            g_ptr_array_add(operands, g_strdup(words->pdata[n]));
        else if (!lk_read_name_list("-", operands, nullptr, error))
            return false;
    }
    return true;
}

static bool run_command(const lk_command *command, const GPtrArray *words, lk_error *error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new_null_terminated(1, g_free, true);
    if (!check_operands(command, words, error) || !expand_operands(words, operands, error))
        return false;
    lk_open_options options = {.directory = lk_common.index, .threads = lk_common.threads};
    lk_invocation call = {
        .index = lk_open(&options),
        .operands = (const char *const *)operands->pdata,
        .count = operands->len,
    };
    bool done = command->run(&call, error);
    lk_close(call.index);
    return done;
}

static bool run(char *const *words, lk_error *error)
{
    if (g_strcmp0(words[0], "--complete") == 0) {
        lk_print_completions(words + 1);
        return true;
    }
    if (g_strcmp0(words[0], "--manual") == 0) {
        lk_print_manual();
        return true;
    }
    const lk_command *command = nullptr;
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    if (!lk_parse_arguments(words, &command, operands, error))
        return false;
    if (lk_common.version)
        lk_print("likeness %s\n", lk_version());
    else if (lk_common.help)
        lk_print_help(command);
    else if (command)
        return run_command(command, operands, error);
    else
        return lk_refuse(error, "no command given; start with 'likeness index FOLDER', or see "
                                "'likeness --help'");
    return true;
}

/* The locale is never set, so numbers are read and written one way everywhere. */
int main(int argc, char **argv)
{
    /* A write that fails is reported, not died of. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    lk_error error = {};
    if (run(argv + MIN(argc, 1), &error) && lk_finish_output(&error))
        return EXIT_SUCCESS;
    lk_complain("%s", error.message);
    lk_pass_on_interrupt();
    return error.status == LK_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
