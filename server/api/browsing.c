/* The whole collection: as a grid, and by category. */
#include "reply.h"
#include "routes.h"

/* An array for each field is a third the size of an object for each photo, and quicker to parse. */
#define ADD_COLUMN(json, key, page, field)                           \
    do {                                                             \
        lk_json_open(json, key, '[');                                \
        for (size_t n = 0; n < (page)->count; n++)                   \
            lk_json_integer(json, nullptr, (page)->stacks[n].field); \
        lk_json_close(json, ']');                                    \
    } while (0)

/* Left out of a page that has only images. */
static void add_kinds(lk_json *json, const lk_stacks *page)
{
    size_t images = 0;
    while (images < page->count && g_str_equal(page->stacks[images].kind, "image"))
        images++;
    if (images == page->count)
        return;
    lk_json_open(json, "kind", '[');
    for (size_t n = 0; n < page->count; n++)
        lk_json_text(json, nullptr, page->stacks[n].kind);
    lk_json_close(json, ']');
}

static void add_page(lk_json *json, const lk_stacks *page)
{
    lk_json_count(json, "total", page->total);
    ADD_COLUMN(json, "item", page, item);
    ADD_COLUMN(json, "width", page, width);
    ADD_COLUMN(json, "height", page, height);
    ADD_COLUMN(json, "date", page, date);
    ADD_COLUMN(json, "stack", page, files);
    add_kinds(json, page);
    lk_json_open(json, "offline", '[');
    for (size_t n = 0; n < page->count; n++)
        if (page->stacks[n].offline)
            lk_json_integer(json, nullptr, page->stacks[n].item);
    lk_json_close(json, ']');
}

bool lk_on_photos(lk_request *request)
{
    lk_search_options options = {};
    size_t offset;
    if (!lk_read_filters(request, &options) || !lk_read_page(request, &offset, &options.limit))
        return false;
    lk_stacks *page = lk_list(request->server->index, &options, offset, &request->error);
    if (!page && !lk_lacks_index(request))
        return false;
    lk_json *json = lk_json_start();
    add_page(json, page ? page : &(lk_stacks){});
    lk_stacks_free(page);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}

static void add_category(lk_json *json, const lk_category *category)
{
    lk_json_open(json, nullptr, '{');
    lk_json_text(json, "name", category->name);
    lk_json_count(json, "items", category->items);
    lk_json_open(json, "sources", '[');
    if (category->folder)
        lk_json_text(json, nullptr, "folder");
    if (category->keyword)
        lk_json_text(json, nullptr, "keyword");
    if (category->tag)
        lk_json_text(json, nullptr, "tag");
    lk_json_close(json, ']');
    lk_json_close(json, '}');
}

bool lk_on_categories(lk_request *request)
{
    lk_categories *all = lk_get_categories(request->server->index, &request->error);
    if (!all && !lk_lacks_index(request))
        return false;
    lk_json *json = lk_json_start();
    lk_json_open(json, "categories", '[');
    for (size_t n = 0; all && n < all->count; n++)
        add_category(json, &all->categories[n]);
    lk_json_close(json, ']');
    lk_categories_free(all);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}
