/* Pictures on their way in and out. */
#include "api/query.h"
#include "download.h"
#include "reply.h"
#include "routes.h"

enum {
    CONVERTED_SIDE = 2560,
    MOST_PIXELS = 100000000, /* that a browser is asked to decode */
};

/* The formats that every browser shows. */
static const char *const types[][2] = {
    {"jpeg", "image/jpeg"}, {"png", "image/png"},   {"gif", "image/gif"},
    {"webp", "image/webp"}, {"avif", "image/avif"}, {"bmp", "image/bmp"},
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_original, lk_original_free)

bool lk_on_upload(lk_request *request)
{
    lk_clue clue = {.bytes = request->body->data, .size = request->body->len};
    if (!clue.size)
        return lk_refuse(&request->error, "the upload is empty; send a picture as the body");
    lk_jpeg *jpeg = lk_render(request->server->index, &clue, NULL, &request->error);
    if (!jpeg)
        return false;
    g_autofree char *id = lk_uploads_add(&request->server->uploads, clue.bytes, clue.size);
    lk_json *json = lk_json_start();
    lk_json_text(json, "id", id);
    lk_json_integer(json, "width", jpeg->width);
    lk_json_integer(json, "height", jpeg->height);
    lk_jpeg_free(jpeg);
    return lk_reply_json(request, MHD_HTTP_CREATED, json);
}

static bool reply_rendered(lk_request *request, lk_render_options options)
{
    g_auto(lk_clue_list) list = {0};
    return lk_read_subject(request, &list) &&
           lk_reply_jpeg(request,
                         lk_render(request->server->index, list.clues, &options, &request->error));
}

bool lk_on_thumbnail(lk_request *request)
{
    return reply_rendered(request, (lk_render_options){0});
}

bool lk_on_regions(lk_request *request)
{
    return reply_rendered(request, (lk_render_options){.regions = true});
}

static lk_original *open_original(lk_request *request, int64_t *item)
{
    if (!lk_parse_item(request, request->subject, item))
        return NULL;
    lk_original *original = lk_open_original(request->server->index, *item, &request->error);
    if (!original && request->error.status == LK_ERROR_IO)
        request->verdict = LK_OFFLINE;
    return original;
}

static const char *type_of(const lk_original *original)
{
    for (size_t n = 0; n < G_N_ELEMENTS(types); n++)
        if (g_str_equal(types[n][0], original->format))
            return types[n][1];
    return NULL;
}

bool lk_on_picture(lk_request *request)
{
    int64_t item;
    g_autoptr(lk_original) original = open_original(request, &item);
    if (!original)
        return false;
    if (!type_of(original) || (int64_t)original->width * original->height > MOST_PIXELS)
        return reply_rendered(request, (lk_render_options){.side = CONVERTED_SIDE});
    if (!lk_reply_file(request, g_steal_fd(&original->file), item, type_of(original)))
        return false;
    lk_reply_lasts(request);
    return true;
}

bool lk_on_file(lk_request *request)
{
    int64_t item;
    g_autoptr(lk_original) original = open_original(request, &item);
    const char *type = original ? type_of(original) : NULL;
    if (!original || !lk_reply_file(request, g_steal_fd(&original->file), item,
                                    type ? type : "application/octet-stream"))
        return false;
    g_autofree char *name = g_utf8_make_valid(strrchr(original->name, '/') + 1, -1);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    lk_reply_header(request, MHD_HTTP_HEADER_CONTENT_DISPOSITION, "attachment; filename*=UTF-8''%s",
                    escaped);
    return true;
}
