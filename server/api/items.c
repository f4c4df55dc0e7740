/* What is known of an item, and its tags. */
#include "reply.h"
#include "routes.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_details, lk_details_free)

static bool is_tag(const lk_label *label)
{
    return g_str_equal(label->source, "tag");
}

static void add_files(lk_json *json, int64_t item, const lk_details *details)
{
    for (size_t n = 0; details->names[n]; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_name(json, "name", details->names[n]);
        lk_json_integer(json, "item", item);
        lk_json_count(json, "bytes", details->bytes);
        lk_json_bool(json, "offline", details->offline[n]);
        lk_json_close(json, '}');
    }
}

static void add_tags(lk_json *json, const lk_details *details)
{
    lk_json_open(json, "tags", '[');
    for (size_t n = 0; n < details->label_count; n++) {
        if (!is_tag(&details->labels[n]))
            continue;
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "name", details->labels[n].text);
        lk_json_count(json, "people", details->labels[n].users);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_labels(lk_json *json, const lk_details *details)
{
    lk_json_open(json, "labels", '[');
    for (size_t n = 0; n < details->label_count; n++) {
        const lk_label *label = &details->labels[n];
        if (is_tag(label))
            continue;
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "source", label->source);
        lk_json_text(json, "text", label->text);
        if (label->file)
            lk_json_name(json, "file", label->file);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_facts(lk_json *json, const lk_stack *stack, const lk_details *details)
{
    lk_json_integer(json, "item", stack->item);
    lk_json_name(json, "name", *details->names ? *details->names : "");
    lk_json_text(json, "kind", details->kind);
    lk_json_text(json, "format", details->format);
    lk_json_integer(json, "width", details->width);
    lk_json_integer(json, "height", details->height);
    lk_json_integer(json, "date", stack->date);
    lk_json_bool(json, "dated", details->taken);
    if (details->duration)
        lk_json_number(json, "duration", details->duration);
    if (details->camera)
        lk_json_text(json, "camera", details->camera);
    if (details->rating)
        lk_json_integer(json, "rating", details->rating);
}

bool lk_on_item(lk_request *request)
{
    lk_index *index = request->server->index;
    int64_t item;
    if (!lk_parse_item(request, request->subject, &item))
        return false;
    g_autoptr(lk_details) details = lk_get_details(index, item, &request->error);
    g_autoptr(lk_stacks) found =
        details ? lk_get_stacks(index, &item, 1, &request->error) : nullptr;
    if (!found)
        return false;
    const lk_stack *stack = found->stacks;
    g_autoptr(lk_details) twin =
        stack->twin ? lk_get_details(index, stack->twin, nullptr) : nullptr;

    lk_json *json = lk_json_start();
    add_facts(json, stack, details);
    lk_json_open(json, "files", '[');
    add_files(json, item, details);
    if (twin)
        add_files(json, stack->twin, twin);
    lk_json_close(json, ']');
    add_tags(json, details);
    add_labels(json, details);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}

bool lk_on_names(lk_request *request)
{
    g_autoptr(GArray) items = lk_read_items(request);
    g_autoptr(lk_stacks) found =
        items ? lk_get_stacks(request->server->index, (const void *)items->data, items->len,
                              &request->error)
              : nullptr;
    if (!found)
        return false;
    lk_json *json = lk_json_start();
    lk_json_open(json, "names", '[');
    for (size_t n = 0; n < found->count; n++)
        lk_json_text(json, nullptr, found->stacks[n].name);
    lk_json_close(json, ']');
    return lk_reply_json(request, MHD_HTTP_OK, json);
}

static bool change_tag(lk_request *request, bool remove)
{
    const char *tag = lk_parameter(request, "tag");
    if (!tag)
        return lk_refuse(&request->error, "name the tag, as in tag=holiday");
    g_autoptr(GArray) items = lk_read_items(request);
    if (!items)
        return false;
    lk_tag_change change = {
        .tag = tag, .remove = remove, .items = (const void *)items->data, .item_count = items->len};
    return lk_change_tag(request->server->index, &change, nullptr, &request->error) &&
           lk_reply_empty(request, MHD_HTTP_NO_CONTENT);
}

bool lk_on_tag(lk_request *request)
{
    return change_tag(request, false);
}

bool lk_on_untag(lk_request *request)
{
    return change_tag(request, true);
}
