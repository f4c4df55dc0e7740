#include "download.h"

#include "reply.h"

#include <inttypes.h>
#include <unistd.h>

lk_original *lk_open_subject(lk_request *request, int64_t *item)
{
    if (!lk_parse_item(request, request->subject, item))
        return nullptr;
    lk_original *original = lk_open_original(request->server->index, *item, &request->error);
    if (!original && request->error.status == LK_ERROR_IO)
        request->verdict = LK_OFFLINE;
    return original;
}

typedef struct {
    uint64_t start, end; /* the end is past the last byte */
} span;

/* Reads "bytes=A-B", "bytes=A-" or "bytes=-N". RFC 9110 lets a server ignore any other range. */
static bool read_range(const char *header, uint64_t size, span *part)
{
    if (!header || !g_str_has_prefix(header, "bytes="))
        return false;
    g_auto(GStrv) ends = g_strsplit(header + strlen("bytes="), "-", -1);
    guint64 first = 0, last = INT64_MAX;
    if (g_strv_length(ends) != 2 || (!*ends[0] && !*ends[1]) ||
        (*ends[0] && !g_ascii_string_to_unsigned(ends[0], 10, 0, INT64_MAX, &first, nullptr)) ||
        (*ends[1] && !g_ascii_string_to_unsigned(ends[1], 10, first, INT64_MAX, &last, nullptr)))
        return false;
    *part = *ends[0] ? (span){first, MIN(last + 1, size)} : (span){size - MIN(last, size), size};
    return true;
}

static bool refuse_range(lk_request *request, uint64_t size)
{
    lk_reject(request, LK_BAD_RANGE, "the range lies outside the file's %" PRIu64 " bytes", size);
    lk_reply_failure(request);
    lk_reply_header(request, MHD_HTTP_HEADER_CONTENT_RANGE, "bytes */%" PRIu64, size);
    return false;
}

bool lk_reply_file(lk_request *request, int file, int64_t item, const char *type)
{
    uint64_t size = (uint64_t)lseek(file, 0, SEEK_END);
    g_autofree char *tag = g_strdup_printf("\"%" PRId64 "-%" PRIu64 "\"", item, size);
    const char *condition = lk_header(request, MHD_HTTP_HEADER_IF_RANGE);
    span part = {0, size};
    bool partial = (!condition || g_str_equal(condition, tag)) &&
                   read_range(lk_header(request, MHD_HTTP_HEADER_RANGE), size, &part);
    if (part.start >= part.end) {
        close(file);
        return refuse_range(request, size);
    }
    lk_reply(request, partial ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK, type,
             MHD_create_response_from_fd_at_offset64(part.end - part.start, file, part.start));
    if (partial)
        lk_reply_header(request, MHD_HTTP_HEADER_CONTENT_RANGE,
                        "bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64, part.start, part.end - 1, size);
    lk_reply_header(request, MHD_HTTP_HEADER_ACCEPT_RANGES, "bytes");
    lk_reply_header(request, MHD_HTTP_HEADER_ETAG, "%s", tag);
    return true;
}
