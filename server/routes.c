#include "routes.h"

#include "reply.h"

#define FILTERS "category in after before kind camera rating"
#define CLUES "like unlike text color sketch"

static const lk_route routes[] = {
    {"GET", "/api/items/{item}/thumbnail", lk_on_thumbnail, LK_LANE_LOOKUP, "seconds", false},
    {"GET", "/api/items/{item}/regions", lk_on_regions, LK_LANE_DECODE, "seconds", false},
    {"GET", "/api/items/{item}/picture", lk_on_picture, LK_LANE_DECODE, "", false},
    {"GET", "/api/items/{item}/file", lk_on_file, LK_LANE_DECODE, "", false},
    {"GET", "/api/items/{item}/stream", lk_on_stream, LK_LANE_FREE, "seconds", false},
    {"GET", "/api/items/{item}", lk_on_item, LK_LANE_LOOKUP, "", false},
    {"GET", "/api/names", lk_on_names, LK_LANE_LOOKUP, "item", false},
    {"GET", "/api/photos", lk_on_photos, LK_LANE_SEARCH, FILTERS " offset limit", false},
    {"GET", "/api/categories", lk_on_categories, LK_LANE_SEARCH, "", false},
    {"GET", "/api/search", lk_on_search, LK_LANE_SEARCH,
     CLUES " " FILTERS " method metric via rerank literal k", false},
    {"GET", "/api/matches", lk_on_matches, LK_LANE_SEARCH, "like item", false},
    {"POST", "/api/uploads", lk_on_upload, LK_LANE_DECODE, "name", true},
    {"GET", "/api/uploads/{upload}/thumbnail", lk_on_thumbnail, LK_LANE_DECODE, "", false},
    {"GET", "/api/uploads/{upload}/regions", lk_on_regions, LK_LANE_DECODE, "", false},
    {"PUT", "/api/tags", lk_on_tag, LK_LANE_WRITE, "tag item", false},
    {"DELETE", "/api/tags", lk_on_untag, LK_LANE_WRITE, "tag item", false},
    {"GET", "/api/dupes", lk_on_dupes, LK_LANE_FREE, "similar offset limit", false},
    {"PUT", "/api/dismissals", lk_on_dismiss, LK_LANE_WRITE, "item", false},
    {"DELETE", "/api/dismissals", lk_on_restore, LK_LANE_WRITE, "item", false},
    {"GET", "/api/indexing", lk_on_indexing, LK_LANE_FREE, "", false},
    {"POST", "/api/indexing", lk_on_refresh, LK_LANE_FREE, "", false},
    {"GET", "/api/info", lk_on_info, LK_LANE_SEARCH, "", false},
    {"GET", "/api/openapi.json", lk_on_openapi, LK_LANE_FREE, "", false},
    {"GET", "/", lk_on_page, LK_LANE_FREE, nullptr, false},
};

/* A name in braces stands for one step of the path. "/" stands for all outside the API. */
static bool fits(const char *pattern, const char *path)
{
    if (g_str_equal(pattern, "/"))
        return *path == '/' && !g_str_has_prefix(path, "/api/");
    size_t head = strcspn(pattern, "{");
    if (!pattern[head] || strncmp(pattern, path, head) != 0)
        return g_str_equal(pattern, path);
    size_t step = strcspn(path + head, "/");
    return step && g_str_equal(strchr(pattern, '}') + 1, path + head + step);
}

static char *subject_of(const char *pattern, const char *path)
{
    size_t head = strcspn(pattern, "{");
    return pattern[head] ? g_strndup(path + head, strcspn(path + head, "/")) : nullptr;
}

static bool check_parameters(lk_request *request)
{
    const char *valid = request->route->parameters;
    g_auto(GStrv) names = g_strsplit(valid ? valid : "", " ", -1);
    for (guint n = 0; n < request->parameters->len; n++) {
        const lk_pair *pair = lk_pair_at(request, n);
        if (!pair->whole)
            return lk_refuse(&request->error, "the parameter %s holds a zero byte", pair->name);
        if (valid && !g_strv_contains((const char *const *)names, pair->name) &&
            !g_str_equal(pair->name, "token"))
            return lk_refuse(&request->error, "%s has no parameter '%s'; it takes: %s",
                             request->route->path, pair->name, *valid ? valid : "none");
    }
    return true;
}

static bool refuse_method(lk_request *request, const char *method)
{
    g_autoptr(GString) allowed = g_string_new(nullptr);
    for (const lk_route *route = routes; route < routes + G_N_ELEMENTS(routes); route++)
        if (fits(route->path, request->path))
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
    if (!allowed->len)
        return lk_fail(&request->error, LK_ERROR_NOT_FOUND,
                       "there is no %s; /api/openapi.json lists what there is", request->path);
    lk_reject(request, LK_WRONG_METHOD, "%s takes %s, not %s", request->path, allowed->str, method);
    lk_reply_failure(request);
    lk_reply_header(request, MHD_HTTP_HEADER_ALLOW, "%s", allowed->str);
    return false;
}

bool lk_route_find(lk_request *request, const char *method)
{
    const char *sought = g_str_equal(method, "HEAD") ? "GET" : method;
    for (const lk_route *route = routes; route < routes + G_N_ELEMENTS(routes); route++)
        if (g_str_equal(route->method, sought) && fits(route->path, request->path)) {
            request->route = route;
            request->subject = subject_of(route->path, request->path);
            return check_parameters(request);
        }
    return refuse_method(request, method);
}
