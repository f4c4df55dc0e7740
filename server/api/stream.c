/* Video and sound, converted as they are sent. Only a few are at once, and a newcomer displaces the
 * viewer that has gone longest without taking any, so a paused or slow one keeps nobody out. */
#include "download.h"
#include "reply.h"
#include "routes.h"

#include <poll.h>

enum {
    BLOCK = 16 << 10 /* is filled before it is sent */
};

typedef struct {
    lk_server *server;
    int socket;
    lk_client *viewer;
    lk_stream *stream;
} showing;

/* While ffmpeg is silent nothing is sent, so no failure to send tells that the viewer has gone. */
static bool is_wanted([[maybe_unused]] const lk_progress *progress, void *context)
{
    const showing *s = context;
    return poll(&(struct pollfd){.fd = s->socket, .events = POLLRDHUP}, 1, 0) <= 0;
}

static ssize_t give(void *context, [[maybe_unused]] uint64_t position, char *out, size_t size)
{
    showing *s = context;
    lk_client_note(&s->server->viewers, s->viewer, LK_CLIENT_KNOWN);
    size = MIN(size, BLOCK);
    if (!lk_stream_read(s->stream, out, &size, nullptr))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    return size ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
}

static void end(void *context)
{
    showing *s = context;
    lk_stream_free(s->stream);
    lk_client_leave(&s->server->viewers, s->viewer);
    lk_lane_leave(&s->server->lanes[LK_LANE_CONVERT]);
    g_free(s);
}

bool lk_on_stream(lk_request *request)
{
    int64_t item;
    double seconds = 0;
    g_autoptr(lk_original) original = lk_open_subject(request, &item);
    if (!original || !lk_read_seconds(request, &seconds))
        return false;
    bool is_video = g_str_equal(original->kind, "video");
    if (!is_video && !g_str_equal(original->kind, "sound"))
        return lk_refuse(&request->error, "item %s is not a video or a recording",
                         request->subject);

    showing *s = g_new(showing, 1);
    *s = (showing){.server = request->server, .socket = lk_socket_of(request->connection)};
    s->viewer = lk_client_arrive(&s->server->viewers, s->socket, LK_MOST_STREAMS);
    lk_client_note(&s->server->viewers, s->viewer, LK_CLIENT_KNOWN);
    lk_lane_enter(&s->server->lanes[LK_LANE_CONVERT]);
    s->stream = lk_convert(original, seconds, is_wanted, s, &request->error);
    if (!s->stream) {
        end(s);
        return false;
    }
    return lk_reply(request, MHD_HTTP_OK, is_video ? "video/webm" : "audio/webm",
                    MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK, give, s, end));
}
