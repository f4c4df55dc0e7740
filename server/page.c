/* The page and its files. */
#include "assets.h"
#include "reply.h"
#include "routes.h"

static bool reply_asset(lk_request *request, const char *path)
{
    for (const lk_asset *asset = lk_assets; asset->path; asset++)
        if (g_str_equal(asset->path, path))
            return lk_reply(request, MHD_HTTP_OK, asset->type,
                            MHD_create_response_from_buffer(asset->size, (void *)asset->bytes,
                                                            MHD_RESPMEM_PERSISTENT));
    return lk_fail(&request->error, LK_ERROR_NOT_FOUND, "there is no such page");
}

/* Takes the token out of the address bar, where it would be seen, bookmarked and passed on. A
 * redirection that began on another site would arrive without the cookie; a refresh begins here. */
static bool trade_token_for_cookie(lk_request *request)
{
    g_autoptr(GString) address = g_string_new("/");
    for (guint n = 0; n < request->parameters->len; n++) {
        const lk_pair *pair = lk_pair_at(request, n);
        if (g_str_equal(pair->name, "token"))
            continue;
        g_string_append_c(address, address->len > 1 ? '&' : '?');
        g_string_append_uri_escaped(address, pair->name, nullptr, FALSE);
        g_string_append_uri_escaped(g_string_append_c(address, '='), pair->value, nullptr, FALSE);
    }
    if (g_strcmp0(lk_header(request, "Sec-Fetch-Site"), "cross-site") == 0) {
        lk_reply_empty(request, MHD_HTTP_OK);
        lk_reply_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, "text/html");
        lk_reply_header(request, "Refresh", "0; url=%s", address->str);
    } else {
        lk_reply_empty(request, MHD_HTTP_SEE_OTHER);
        lk_reply_header(request, MHD_HTTP_HEADER_LOCATION, "%s", address->str);
    }
    lk_guard_set_cookie(&request->server->guard, request);
    return true;
}

bool lk_on_page(lk_request *request)
{
    if (!g_str_equal(request->path, "/"))
        return reply_asset(request, request->path);
    return lk_parameter(request, "token") ? trade_token_for_cookie(request)
                                          : reply_asset(request, "/index.html");
}

bool lk_on_openapi(lk_request *request)
{
    return reply_asset(request, request->path);
}
