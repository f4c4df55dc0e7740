#include "tag_list.h"

#include "command.h"
#include "json.h"
#include "output.h"
#include "terminal/columns.h"

typedef struct {
    const char *tag;
    size_t items;
    int64_t last_item;
} total;

static void print_each_json(const lk_tags *tags)
{
    for (const lk_tag *tag = tags->tags; tag < tags->tags + tags->count; tag++) {
        lk_json *json = lk_json_start();
        lk_json_name(json, "name", tag->name);
        lk_json_text(json, "tag", tag->tag);
        lk_json_text(json, "user", tag->user);
        lk_json_text(json, "hash", tag->hash);
        if (tag->missing)
            lk_json_bool(json, "missing", true);
        lk_json_finish(json);
    }
}

static void print_each(const lk_tags *tags)
{
    g_autoptr(lk_columns) table = lk_columns_new("lll");
    lk_columns_heading(table, (const char *[]){"tag", "user", "file"});
    for (const lk_tag *tag = tags->tags; tag < tags->tags + tags->count; tag++) {
        lk_columns_add(table, "%s", tag->tag);
        lk_columns_add(table, "%s", tag->user);
        lk_columns_add(table, "%s%s", tag->name, tag->missing ? "  (missing)" : "");
    }
    lk_columns_print(table);
}

static int by_text(const void *a, const void *b, [[maybe_unused]] void *unused)
{
    return strcmp(a, b);
}

/* Totals by tag in small letters. An item's rows follow each other. */
static GTree *add_up(const lk_tags *tags)
{
    GTree *totals = g_tree_new_full(by_text, nullptr, g_free, g_free);
    for (const lk_tag *tag = tags->tags; tag < tags->tags + tags->count; tag++) {
        g_autofree char *key = g_utf8_casefold(tag->tag, -1);
        total *sum = g_tree_lookup(totals, key);
        if (!sum) {
            sum = g_memdup2(&(total){.tag = tag->tag}, sizeof *sum);
            g_tree_insert(totals, g_steal_pointer(&key), sum);
        }
        sum->items += sum->last_item != tag->item;
        sum->last_item = tag->item;
    }
    return totals;
}

static void print_totals(const lk_tags *tags)
{
    g_autoptr(GTree) totals = add_up(tags);
    g_autoptr(lk_columns) table = lk_columns_new("rl");
    lk_columns_heading(table, (const char *[]){"images", "tag"});
    for (GTreeNode *node = g_tree_node_first(totals); node; node = g_tree_node_next(node)) {
        const total *sum = g_tree_node_value(node);
        if (lk_common.json) {
            lk_json *json = lk_json_start();
            lk_json_text(json, "tag", sum->tag);
            lk_json_count(json, "count", sum->items);
            lk_json_finish(json);
        } else {
            lk_columns_add(table, "%zu", sum->items);
            lk_columns_add(table, "%s", sum->tag);
        }
    }
    if (!lk_common.json)
        lk_columns_print(table);
}

bool lk_print_tags(lk_index *index, const char *const *paths, bool each, lk_error *error)
{
    lk_tags *tags = lk_get_tags(index, paths, error);
    if (!tags)
        return false;
    if (tags->count)
        (!each ? print_totals : lk_common.json ? print_each_json : print_each)(tags);
    else if (!lk_common.json)
        lk_remark("no tags");
    lk_tags_free(tags);
    return true;
}
