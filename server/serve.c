/* The body of `likeness serve`, in the program likeness-server. */
#include "serve.h"

#include "api/indexing.h"
#include "json.h"
#include "output.h"
#include "server.h"

#include <glib-unix.h>
#include <stdio.h>

/* What would otherwise show only in the page: an index of no use, or a mistyped folder. */
static bool check_start(const lk_invocation *call, lk_error *error)
{
    for (const char *const *path = call->operands; *path; path++)
        if (!lk_covers(call->index, *path) && access(*path, R_OK) != 0)
            return lk_fail(error, LK_ERROR_NOT_FOUND, "cannot index %s: %s", *path,
                           g_strerror(errno));
    lk_info *info = lk_get_info(call->index, error);
    bool usable = info || error->status == LK_ERROR_NOT_FOUND;
    lk_info_free(info);
    return usable;
}

static char *address_of(const lk_listener *listener, const char *token)
{
    return g_strdup_printf("http://%s:%u/?token=%s", listener->host, listener->port, token);
}

static void announce(const lk_guard *guard)
{
    g_autofree char *address = address_of(&guard->listener, guard->token);
    if (lk_common.json) {
        lk_json *json = lk_json_start();
        lk_json_text(json, "url", address);
        lk_json_finish(json);
    } else {
        lk_print("%s\n", address);
    }
    (void)fflush(stdout);
    if (!guard->listener.loopback)
        lk_remark("other machines can connect, and nothing is encrypted on the way");
    lk_remark("serving until Ctrl-C");
}

/* Ctrl-C is for the server, not for a browser that it has started. */
static void leave_session([[maybe_unused]] void *context)
{
    setsid();
}

/* With no display, xdg-open would start a text browser, which cannot show the page. */
static void open_browser(const lk_guard *guard)
{
    g_autofree char *address = address_of(&guard->listener, guard->ticket);
    bool has_screen = g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY") || g_getenv("BROWSER");
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (!has_screen || !g_spawn_async(nullptr, (char *[]){"xdg-open", address, nullptr}, nullptr,
                                      flags, leave_session, nullptr, nullptr, nullptr))
        lk_remark("open that address in a browser");
}

static gboolean on_signal(void *stopped)
{
    *(bool *)stopped = true;
    return G_SOURCE_CONTINUE;
}

/* The signals have their usual effect again afterwards, so a second Ctrl-C does not wait. */
static void serve_until_signal(lk_server *server, const lk_invocation *call, bool browse)
{
    bool stopped = false;
    guint interrupt = g_unix_signal_add(SIGINT, on_signal, &stopped);
    guint terminate = g_unix_signal_add(SIGTERM, on_signal, &stopped);
    if (call->count)
        lk_indexer_start(server->indexer, call->operands);
    announce(&server->guard);
    if (browse)
        open_browser(&server->guard);
    while (!stopped)
        g_main_context_iteration(nullptr, TRUE);
    g_source_remove(interrupt);
    g_source_remove(terminate);
}

bool lk_serve(const lk_invocation *call, const lk_serve_settings *settings, lk_error *error)
{
    lk_listener listener;
    if (!check_start(call, error) || !lk_listen(settings->host, settings->port, &listener, error))
        return false;
    lk_server *server = lk_server_start(call->index, &listener, error);
    if (!server)
        return false;
    serve_until_signal(server, call, !settings->no_open);
    lk_server_stop(server);
    return true;
}
