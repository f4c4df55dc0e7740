/* Pictures on their way in and out. */
#include "api/query.h"
#include "download.h"
#include "reply.h"
#include "routes.h"

#include <math.h>

enum {
    CONVERTED_SIDE = 2560,
    MOST_PIXELS = 100000000, /* that a browser is asked to decode */
};

/* The formats that every browser shows. */
static const char *const shown[] = {"jpeg", "png", "gif", "webp", "avif", "bmp", nullptr};

bool lk_on_upload(lk_request *request)
{
    lk_clue clue = {.text = lk_parameter(request, "name"),
                    .bytes = request->body->data,
                    .size = request->body->len};
    if (!clue.size)
        return lk_refuse(&request->error, "the upload is empty; send a file as the body");
    lk_jpeg *jpeg = lk_render(request->server->index, &clue, nullptr, &request->error);
    if (!jpeg)
        return false;
    g_autofree char *id =
        lk_uploads_add(&request->server->uploads, clue.bytes, clue.size, clue.text);
    lk_json *json = lk_json_start();
    lk_json_text(json, "id", id);
    lk_json_integer(json, "width", jpeg->width);
    lk_json_integer(json, "height", jpeg->height);
    lk_jpeg_free(jpeg);
    return lk_reply_json(request, MHD_HTTP_CREATED, json);
}

static bool reply_rendered(lk_request *request, lk_render_options options)
{
    g_auto(lk_clue_list) list = {};
    double seconds = NAN;
    options.seconds = &seconds;
    return lk_read_subject(request, &list) && lk_read_seconds(request, &seconds) &&
           lk_reply_jpeg(request,
                         lk_render(request->server->index, list.clues, &options, &request->error));
}

bool lk_on_thumbnail(lk_request *request)
{
    return reply_rendered(request, (lk_render_options){});
}

bool lk_on_regions(lk_request *request)
{
    return reply_rendered(request, (lk_render_options){.regions = true});
}

bool lk_on_picture(lk_request *request)
{
    int64_t item;
    g_autoptr(lk_original) original = lk_open_subject(request, &item);
    if (!original)
        return false;
    if (!g_strv_contains(shown, original->format) ||
        (int64_t)original->width * original->height > MOST_PIXELS)
        return reply_rendered(request, (lk_render_options){.side = CONVERTED_SIDE});
    if (!lk_reply_file(request, g_steal_fd(&original->file), item, original->mime))
        return false;
    lk_reply_lasts(request);
    return true;
}

bool lk_on_file(lk_request *request)
{
    int64_t item;
    g_autoptr(lk_original) original = lk_open_subject(request, &item);
    if (!original || !lk_reply_file(request, g_steal_fd(&original->file), item, original->mime))
        return false;
    g_autofree char *name = g_utf8_make_valid(strrchr(original->name, '/') + 1, -1);
    g_autofree char *escaped = g_uri_escape_string(name, nullptr, FALSE);
    lk_reply_header(request, MHD_HTTP_HEADER_CONTENT_DISPOSITION, "attachment; filename*=UTF-8''%s",
                    escaped);
    return true;
}
