/* Searching, and the evidence for a match. */
#include "answers.h"
#include "api/query.h"
#include "reply.h"
#include "routes.h"

enum {
    DEFAULT_RESULTS = 100
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_results, lk_results_free)

/* The stack of each hit, and then of each clue. */
static lk_stacks *stacks_of(lk_request *request, const lk_results *results,
                            const lk_clue_list *list)
{
    size_t count = results->count + list->count;
    g_autofree int64_t *items = g_new(int64_t, count);
    for (size_t n = 0; n < count; n++)
        items[n] =
            n < results->count ? results->hits[n].item : list->clues[n - results->count].item;
    return lk_get_stacks(request->server->index, items, count, &request->error);
}

/* False if the stack has been seen before. */
static bool see(GHashTable *seen, const lk_stack *stack)
{
    bool first = g_hash_table_add(seen, GSIZE_TO_POINTER(stack->item));
    g_hash_table_add(seen, GSIZE_TO_POINTER(stack->twin));
    return first;
}

/* The best hit of a stack stands for it, and an example's own stack is left out. */
static void add_hits(lk_json *json, const lk_results *results, const lk_stacks *stacks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    for (size_t n = results->count; n < stacks->count; n++)
        see(seen, &stacks->stacks[n]);
    lk_json_open(json, "results", '[');
    for (size_t n = 0; n < results->count; n++) {
        const lk_stack *stack = &stacks->stacks[n];
        if (!see(seen, stack))
            continue;
        lk_json_open(json, nullptr, '{');
        lk_json_hit(json, &results->hits[n]);
        lk_json_integer(json, "item", stack->item);
        lk_json_integer(json, "width", stack->width);
        lk_json_integer(json, "height", stack->height);
        lk_json_integer(json, "date", stack->date);
        lk_json_integer(json, "stack", stack->files);
        if (stack->duration)
            lk_json_number(json, "duration", stack->duration);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
}

bool lk_on_search(lk_request *request)
{
    lk_search_options options = {.method = lk_parameter(request, "method"),
                                 .metric = lk_parameter(request, "metric"),
                                 .route = lk_parameter(request, "via"),
                                 .rerank = lk_parameter(request, "rerank"),
                                 .limit = DEFAULT_RESULTS,
                                 .once = true};
    g_auto(lk_clue_list) list = {};
    if (!lk_read_query(request, &list) || !lk_read_filters(request, &options) ||
        !lk_read_flag(request, "literal", &options.literal) ||
        !lk_read_count(request, "k", 1, LK_MOST_RESULTS, &options.limit))
        return false;
    lk_query query = {.clues = list.clues, .clue_count = list.count};
    g_autoptr(lk_results) results =
        lk_search(request->server->index, &query, &options, &request->error);
    g_autoptr(lk_stacks) stacks = results ? stacks_of(request, results, &list) : nullptr;
    if (!stacks)
        return false;
    lk_json *json = lk_json_start();
    lk_json_answer(json, results);
    lk_json_bool(json, "more", results->count == options.limit && options.limit < LK_MOST_RESULTS);
    add_hits(json, results, stacks);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}

static void add_point(lk_json *json, lk_spot spot, int width, int height)
{
    lk_json_number(json, nullptr, spot.x / width);
    lk_json_number(json, nullptr, spot.y / height);
}

bool lk_on_matches(lk_request *request)
{
    g_auto(lk_clue_list) list = {};
    g_autoptr(GArray) items = lk_read_query(request, &list) ? lk_read_items(request) : nullptr;
    if (!items)
        return false;
    if (list.count > 1 || items->len > 1)
        return lk_refuse(&request->error, "give one example and one item, as in like=17&item=18");
    lk_matches *matches = lk_find_matches(request->server->index, list.clues,
                                          g_array_index(items, int64_t, 0), &request->error);
    if (!matches)
        return false;
    lk_json *json = lk_json_start();
    lk_json_open(json, "points", '[');
    for (size_t n = 0; n < matches->count; n++) {
        lk_json_open(json, nullptr, '[');
        add_point(json, matches->pairs[n].example, matches->example_width, matches->example_height);
        add_point(json, matches->pairs[n].item, matches->item_width, matches->item_height);
        lk_json_close(json, ']');
    }
    lk_json_close(json, ']');
    lk_matches_free(matches);
    return lk_reply_json(request, MHD_HTTP_OK, json);
}
