#include "reply.h"

const lk_verdict lk_verdicts[] = {
    {MHD_HTTP_UNAUTHORIZED, "unauthorized"}, {MHD_HTTP_FORBIDDEN, "forbidden"},
    {MHD_HTTP_METHOD_NOT_ALLOWED, "method"}, {MHD_HTTP_RANGE_NOT_SATISFIABLE, "usage"},
    {MHD_HTTP_CONFLICT, "offline"},
};

static const lk_verdict by_status[] = {
    [LK_ERROR_USAGE] = {MHD_HTTP_BAD_REQUEST, "usage"},
    [LK_ERROR_NOT_FOUND] = {MHD_HTTP_NOT_FOUND, "not_found"},
    [LK_ERROR_IO] = {MHD_HTTP_INTERNAL_SERVER_ERROR, "io"},
    [LK_ERROR_FOREIGN] = {MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "input"},
    [LK_ERROR_INPUT] = {MHD_HTTP_UNPROCESSABLE_CONTENT, "input"},
    [LK_ERROR_LIMIT] = {MHD_HTTP_CONTENT_TOO_LARGE, "limit"},
    [LK_ERROR_BUSY] = {MHD_HTTP_SERVICE_UNAVAILABLE, "busy"},
    [LK_ERROR_DAMAGED] = {MHD_HTTP_INTERNAL_SERVER_ERROR, "damaged"},
    [LK_ERROR_VERSION] = {MHD_HTTP_CONFLICT, "version"},
    [LK_ERROR_CANCELLED] = {MHD_HTTP_SERVICE_UNAVAILABLE, "busy"},
    [LK_ERROR_ABSENT] = {MHD_HTTP_NOT_IMPLEMENTED, "absent"},
};

static const char *const safeguards[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src 'self' blob: data:; media-src 'self'; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
};

bool lk_reply(lk_request *request, unsigned status, const char *type, struct MHD_Response *response)
{
    if (!response)
        g_error("out of memory"); /* as any other allocation would */
    request->reply = response;
    request->status = status;
    if (type)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return true;
}

bool lk_reply_empty(lk_request *request, unsigned status)
{
    return lk_reply(request, status, nullptr,
                    MHD_create_response_from_buffer(0, nullptr, MHD_RESPMEM_PERSISTENT));
}

static bool reply_text(lk_request *request, unsigned status, const char *type, GString *text)
{
    size_t size = text->len;
    return lk_reply(request, status, type,
                    MHD_create_response_from_buffer_with_free_callback(
                        size, g_string_free(text, FALSE), g_free));
}

bool lk_reply_json(lk_request *request, unsigned status, lk_json *json)
{
    return reply_text(request, status, "application/json", g_string_append(json, "}\n"));
}

bool lk_reply_jpeg(lk_request *request, lk_jpeg *jpeg)
{
    if (!jpeg)
        return false;
    lk_reply(
        request, MHD_HTTP_OK, "image/jpeg",
        MHD_create_response_from_buffer(jpeg->size, (void *)jpeg->bytes, MHD_RESPMEM_MUST_COPY));
    lk_reply_lasts(request);
    lk_jpeg_free(jpeg);
    return true;
}

void lk_reply_header(lk_request *request, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    MHD_add_response_header(request->reply, name, value);
}

/* An item never changes, but its number may mean another in the index of another run. */
void lk_reply_lasts(lk_request *request)
{
    MHD_add_response_header(request->reply, MHD_HTTP_HEADER_CACHE_CONTROL,
                            "private, max-age=86400, immutable");
    MHD_add_response_header(request->reply, MHD_HTTP_HEADER_VARY, "Cookie");
}

/* Outside the API it is a person who reads the answer. */
bool lk_reply_failure(lk_request *request)
{
    const lk_verdict *verdict =
        request->verdict ? request->verdict : &by_status[request->error.status];
    if (g_str_has_prefix(request->path, "/api/")) {
        lk_json *json = lk_json_start();
        lk_json_text(json, "code", verdict->code);
        lk_json_text(json, "error", request->error.message);
        lk_reply_json(request, verdict->status, json);
    } else {
        GString *text = g_string_new(nullptr);
        g_string_printf(text, "Likeness: %s.\n", request->error.message);
        reply_text(request, verdict->status, "text/plain; charset=utf-8", text);
    }
    if (verdict == LK_UNAUTHORIZED)
        lk_reply_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    return false;
}

enum MHD_Result lk_send(lk_request *request)
{
    for (size_t n = 0; n < G_N_ELEMENTS(safeguards); n++)
        MHD_add_response_header(request->reply, safeguards[n][0], safeguards[n][1]);
    if (!MHD_get_response_header(request->reply, MHD_HTTP_HEADER_CACHE_CONTROL))
        MHD_add_response_header(request->reply, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return MHD_queue_response(request->connection, request->status, request->reply);
}

enum MHD_Result lk_send_failure(lk_request *request)
{
    if (!request->reply)
        lk_reply_failure(request);
    return lk_send(request);
}
