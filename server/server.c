/* libmicrohttpd's callbacks: a request's way from its headers to its answer. */
#include "server.h"

#include "api/dupes.h"
#include "api/indexing.h"
#include "output.h"
#include "reply.h"
#include "routes.h"

#include <malloc.h>

enum {
    HEAD_MEMORY = 160 << 10 /* for a request's address and headers, and their parsed form */
};

static lk_client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **client,
                          enum MHD_ConnectionNotificationCode event)
{
    lk_server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *client = lk_client_arrive(&server->clients, lk_socket_of(connection), LK_MOST_CLIENTS);
    else
        lk_client_leave(&server->clients, *client);
}

static bool check_size(lk_request *request, uint64_t size)
{
    if (size && !request->route->takes_body)
        return lk_refuse(&request->error, "%s takes no body", request->route->path);
    return size <= LK_UPLOAD_BYTES ||
           lk_fail(&request->error, LK_ERROR_LIMIT,
                   "an upload may have up to %d MiB; search by a smaller copy of the picture",
                   LK_UPLOAD_BYTES >> 20);
}

/* All that can be decided before the body has come. */
static bool admit(lk_request *request, const char *method)
{
    const char *length = lk_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (!lk_guard_check(&request->server->guard, request))
        return false;
    lk_client_note(&request->server->clients, client_of(request->connection), LK_CLIENT_KNOWN);
    return lk_route_find(request, method) &&
           check_size(request, length ? g_ascii_strtoull(length, nullptr, 10) : 0);
}

static void drop_body(lk_request *request)
{
    request->server->arriving -= request->body->len;
    g_byte_array_unref(request->body);
    request->body = g_byte_array_new();
}

/* An answer cannot interrupt a body, so after a failure the rest is let pass. */
static void receive(lk_request *request, const char *bytes, size_t size)
{
    lk_server *server = request->server;
    bool welcome = !request->error.status && check_size(request, request->body->len + size) &&
                   (server->arriving + size <= LK_ARRIVING_BYTES ||
                    lk_fail(&request->error, LK_ERROR_BUSY,
                            "too many uploads are under way; try again in a moment"));
    if (!welcome) {
        drop_body(request);
        return;
    }
    server->arriving += size;
    g_byte_array_append(request->body, (const guint8 *)bytes, (guint)size);
}

static bool work(lk_request *request)
{
    lk_server *server = request->server;
    lk_client *client = client_of(request->connection);
    lk_lane *lane = &server->lanes[request->route->lane];
    lk_client_note(&server->clients, client, LK_CLIENT_SERVED);
    lk_lane_enter(lane);
    bool done = request->route->handle(request);
    lk_lane_leave(lane);
    lk_client_note(&server->clients, client, LK_CLIENT_KNOWN);
    return done;
}

/* Called once for the headers, once for each part of the body, and once more. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, [[maybe_unused]] const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    lk_request *request = *state;
    if (!request) {
        request = *state = lk_request_new(server, connection, path);
        return admit(request, method) ? MHD_YES : lk_send_failure(request);
    }
    if (*size) {
        receive(request, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    return !request->error.status && work(request) ? lk_send(request) : lk_send_failure(request);
}

static void on_completion([[maybe_unused]] void *server,
                          [[maybe_unused]] struct MHD_Connection *connection, void **state,
                          [[maybe_unused]] enum MHD_RequestTerminationCode cause)
{
    if (*state)
        drop_body(*state);
    g_clear_pointer(state, lk_request_free);
}

/* By default malloc would spread the threads over eight arenas a core, each of which grows in time
 * to hold the largest request. */
static void fit_to_cores(lk_server *server)
{
    unsigned cores = g_get_num_processors();
    server->lanes[LK_LANE_FREE].vacant = UINT_MAX;
    server->lanes[LK_LANE_LOOKUP].vacant = 2 * cores;
    server->lanes[LK_LANE_SEARCH].vacant = 2 * cores;
    server->lanes[LK_LANE_DECODE].vacant = cores;
    server->lanes[LK_LANE_CONVERT].vacant = LK_MOST_STREAMS;
    server->lanes[LK_LANE_WRITE].vacant = 1;
    mallopt(M_ARENA_MAX, (int)cores);
}

static struct MHD_Daemon *start_daemon(lk_server *server, int socket)
{
    /* Its own limit leaves room for the connections that are on their way out. */
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, nullptr},
        {MHD_OPTION_CONNECTION_LIMIT, LK_MOST_CLIENTS * 3 / 2, nullptr},
        {MHD_OPTION_CONNECTION_TIMEOUT, LK_IDLE_SECONDS, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEAD_MEMORY, nullptr},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completion, server},
        {MHD_OPTION_END, 0, nullptr},
    };
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr,
        nullptr, on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

lk_server *lk_server_start(lk_index *index, const lk_listener *listener, lk_error *error)
{
    lk_server *server = g_new0(lk_server, 1);
    server->index = index;
    server->indexer = lk_indexer_new(index);
    server->dupe_finder = lk_dupe_finder_new(index);
    fit_to_cores(server);
    if (lk_guard_init(&server->guard, listener))
        server->daemon = start_daemon(server, listener->socket);
    if (server->daemon)
        return server;
    lk_fail(error, LK_ERROR_IO, "cannot start the server: %s", g_strerror(errno));
    lk_server_stop(server);
    return nullptr;
}

void lk_server_stop(lk_server *server)
{
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    lk_indexer_free(server->indexer);
    lk_dupe_finder_free(server->dupe_finder);
    lk_uploads_clear(&server->uploads);
    g_free(server);
}
