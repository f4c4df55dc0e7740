#include "categories.h"

#include "command.h"
#include "json.h"
#include "output.h"
#include "terminal/columns.h"

static void print_json(const lk_categories *all)
{
    lk_json *json = lk_json_start();
    lk_json_open(json, "categories", '[');
    for (const lk_category *c = all->categories; c < all->categories + all->count; c++) {
        lk_json_open(json, nullptr, '{');
        lk_json_text(json, "name", c->name);
        lk_json_count(json, "count", c->items);
        lk_json_bool(json, "folder", c->folder);
        lk_json_bool(json, "keyword", c->keyword);
        lk_json_bool(json, "tag", c->tag);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
    lk_json_finish(json);
}

static void print_table(const lk_categories *all)
{
    g_autoptr(lk_columns) table = lk_columns_new("rll");
    lk_columns_heading(table, (const char *[]){"images", "category", "from"});
    for (const lk_category *c = all->categories; c < all->categories + all->count; c++) {
        g_autofree char *sources =
            g_strconcat(c->folder ? ", folder" : "", c->keyword ? ", keyword" : "",
                        c->tag ? ", tag" : "", nullptr);
        lk_columns_add(table, "%zu", c->items);
        lk_columns_add(table, "%s", c->name);
        lk_columns_add(table, "%s", sources + strspn(sources, ", "));
    }
    lk_columns_print(table);
}

bool lk_print_categories(lk_index *index, lk_error *error)
{
    lk_categories *all = lk_get_categories(index, error);
    if (!all)
        return false;
    (lk_common.json ? print_json : print_table)(all);
    lk_categories_free(all);
    return true;
}
