/* What the index holds, and what may be asked of it. */
#include "reply.h"
#include "routes.h"

static void add_folders(lk_json *json, const lk_info *info)
{
    lk_json_open(json, "folders", '[');
    for (size_t n = 0; n < info->folder_count; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_name(json, "name", info->folders[n].path);
        lk_json_count(json, "files", info->folders[n].files);
        lk_json_bool(json, "offline", info->folders[n].offline);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_methods(lk_json *json, const lk_info *info)
{
    lk_json_open(json, "methods", '[');
    for (size_t n = 0; n < info->method_count; n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "name", info->methods[n].name);
        lk_json_count(json, "items", info->methods[n].items);
        if (info->methods[n].model)
            lk_json_name(json, "model", info->methods[n].model);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_topic(lk_json *json, const char *key, lk_topic topic)
{
    lk_json_open(json, key, '[');
    const lk_choice *choice;
    for (size_t n = 0; (choice = lk_choice_at(topic, n)); n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "name", choice->name);
        lk_json_text(json, "summary", choice->summary);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

static void add_build(lk_json *json)
{
    lk_json_text(json, "version", lk_version());
    lk_json_open(json, "choices", '{');
    add_topic(json, "methods", LK_METHODS);
    add_topic(json, "metrics", LK_METRICS);
    add_topic(json, "routes", LK_ROUTES);
    add_topic(json, "rerankers", LK_RERANKERS);
    add_topic(json, "kinds", LK_KINDS);
    lk_json_close(json, '}');
    lk_json_open(json, "limits", '{');
    lk_json_count(json, "upload_bytes", LK_UPLOAD_BYTES);
    lk_json_count(json, "clues", LK_MOST_CLUES);
    lk_json_count(json, "results", LK_MOST_RESULTS);
    lk_json_close(json, '}');
}

bool lk_on_info(lk_request *request)
{
    lk_info *found = lk_get_info(request->server->index, &request->error);
    if (!found && !lk_lacks_index(request))
        return false;
    const lk_info *info = found ? found : &(lk_info){.directory = ""};
    lk_json *json = lk_json_start();
    lk_json_name(json, "directory", info->directory);
    lk_json_count(json, "items", info->items);
    lk_json_count(json, "files", info->files);
    lk_json_count(json, "offline", info->offline);
    lk_json_count(json, "missing", info->missing);
    lk_json_count(json, "skipped", info->skipped);
    add_folders(json, info);
    add_methods(json, info);
    add_build(json);
    lk_info_free(found);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}
