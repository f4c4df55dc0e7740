#include "request.h"

#include "output.h"

enum {
    MOST_STARS = 5
};

static enum MHD_Result add_parameter(void *parameters, [[maybe_unused]] enum MHD_ValueKind kind,
                                     const char *name, size_t name_size, const char *value,
                                     size_t value_size)
{
    lk_pair pair = {.name = name, .value = value ? value : ""};
    pair.whole = strlen(pair.name) == name_size && strlen(pair.value) == value_size;
    if (name_size)
        g_array_append_val(parameters, pair);
    return MHD_YES;
}

lk_request *lk_request_new(lk_server *server, struct MHD_Connection *connection, const char *path)
{
    lk_request *request = g_new0(lk_request, 1);
    request->server = server;
    request->connection = connection;
    request->path = path;
    request->parameters = g_array_new(FALSE, FALSE, sizeof(lk_pair));
    request->categories = g_ptr_array_new_null_terminated(0, nullptr, TRUE);
    request->body = g_byte_array_new();
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_parameter,
                                request->parameters);
    return request;
}

void lk_request_free(lk_request *request)
{
    g_clear_pointer(&request->reply, MHD_destroy_response);
    g_array_unref(request->parameters);
    g_ptr_array_unref(request->categories);
    g_byte_array_unref(request->body);
    g_free(request->subject);
    g_free(request);
}

const char *lk_header(const lk_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *lk_parameter(const lk_request *request, const char *name)
{
    const char *value = "";
    for (guint n = 0; n < request->parameters->len; n++)
        if (g_str_equal(lk_pair_at(request, n)->name, name))
            value = lk_pair_at(request, n)->value;
    return *value ? value : nullptr;
}

bool lk_read_count(lk_request *request, const char *name, size_t least, size_t most, size_t *value)
{
    const char *text = lk_parameter(request, name);
    guint64 number = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, nullptr))
        return lk_refuse(&request->error, "%s takes a whole number from %zu to %zu, not '%s'", name,
                         least, most, text);
    *value = number;
    return true;
}

bool lk_read_flag(lk_request *request, const char *name, bool *value)
{
    const char *text = lk_parameter(request, name);
    if (text)
        *value = g_str_equal(text, "true");
    return !text || *value || g_str_equal(text, "false") ||
           lk_refuse(&request->error, "%s takes true or false, not '%s'", name, text);
}

bool lk_read_seconds(lk_request *request, double *value)
{
    const char *text = lk_parameter(request, "seconds");
    char *end = nullptr;
    if (text)
        *value = g_ascii_strtod(text, &end);
    return !text || (!*end && *value >= 0 && *value <= FLT_MAX) ||
           lk_refuse(&request->error, "seconds takes a number from 0 up, not '%s'", text);
}

bool lk_read_page(lk_request *request, size_t *offset, size_t *limit)
{
    *offset = 0;
    *limit = INT32_MAX;
    return lk_read_count(request, "offset", 0, INT32_MAX, offset) &&
           lk_read_count(request, "limit", 1, INT32_MAX, limit);
}

bool lk_parse_item(lk_request *request, const char *text, int64_t *item)
{
    return g_ascii_string_to_signed(text, 10, 1, INT64_MAX, item, nullptr) ||
           lk_refuse(&request->error, "'%s' is not the number of an item", text);
}

GArray *lk_read_items(lk_request *request)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint n = 0; n < request->parameters->len; n++) {
        int64_t item;
        if (!g_str_equal(lk_pair_at(request, n)->name, "item"))
            continue;
        if (!lk_parse_item(request, lk_pair_at(request, n)->value, &item))
            return nullptr;
        g_array_append_val(items, item);
    }
    if (items->len && items->len <= LK_MOST_ITEMS)
        return g_steal_pointer(&items);
    lk_refuse(&request->error, "name from 1 to %d items, as in item=17&item=18", LK_MOST_ITEMS);
    return nullptr;
}

bool lk_read_filters(lk_request *request, lk_search_options *options)
{
    for (guint n = 0; n < request->parameters->len; n++) {
        const lk_pair *pair = lk_pair_at(request, n);
        if (g_str_equal(pair->name, "category") && *pair->value)
            g_ptr_array_add(request->categories, (void *)pair->value);
    }
    options->categories = (const char *const *)request->categories->pdata;
    options->folder = lk_parameter(request, "in");
    options->after = lk_parameter(request, "after");
    options->before = lk_parameter(request, "before");
    options->kind = lk_parameter(request, "kind");
    options->camera = lk_parameter(request, "camera");
    size_t stars = 0;
    if (!lk_read_count(request, "rating", 1, MOST_STARS, &stars))
        return false;
    options->rating = (int)stars;
    return true;
}
