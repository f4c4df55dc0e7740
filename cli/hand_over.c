/* lk_serve for the program likeness: it becomes likeness-server, with the same arguments. */
#include "output.h"
#include "serve.h"

#include <errno.h>
#include <unistd.h>

static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    if (value)
        g_strv_builder_add_many(words, name, value, nullptr);
}

static void add_flag(GStrvBuilder *words, const char *name, bool given)
{
    if (given)
        g_strv_builder_add(words, name);
}

/* They are spelt out again, as a list of names on standard input cannot be read twice. */
static char **arguments(const lk_invocation *call, const lk_serve_settings *settings)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *threads =
        lk_common.threads ? g_strdup_printf("%zu", lk_common.threads) : nullptr;
    g_strv_builder_add_many(words, "likeness", "serve", nullptr);
    add_option(words, "--host", settings->host);
    add_option(words, "--port", settings->port);
    add_option(words, "--index", lk_common.index);
    add_option(words, "--threads", threads);
    add_flag(words, "--no-open", settings->no_open);
    add_flag(words, "--json", lk_common.json);
    add_flag(words, "--quiet", lk_common.quiet);
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)call->operands);
    return g_strv_builder_end(words);
}

bool lk_serve(const lk_invocation *call, const lk_serve_settings *settings, lk_error *error)
{
    char *program = lk_find_program("likeness-server");
    g_auto(GStrv) words = arguments(call, settings);
    execv(program, words);
    lk_fail(error, LK_ERROR_IO, "cannot start %s: %s; reinstall Likeness", program,
            g_strerror(errno));
    free(program);
    return false;
}
