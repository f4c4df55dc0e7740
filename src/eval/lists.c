#include "eval/lists.h"

#include "base/arena.h"

enum {
    MOST_COMBINATIONS = 1000,
    MOST_DEPTHS = 10000,
};

/* The choices that may be lists. */
static const size_t axes[] = {
    offsetof(lk_search_options, method),    offsetof(lk_search_options, metric),
    offsetof(lk_search_options, normalize), offsetof(lk_search_options, route),
    offsetof(lk_search_options, rerank),
};

static const char **choice_in(lk_search_options *options, size_t axis)
{
    return (const char **)(void *)((char *)options + axis);
}

/* The parts of a list, without their blanks. An empty list has one, which is empty. */
static char **split(const char *list)
{
    char **parts = g_strsplit(*list ? list : " ", ",", -1);
    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    return parts;
}

/* Takes over `before`. */
static GArray *multiply(GArray *before, size_t axis, void *arena)
{
    GArray *after = g_array_new(FALSE, FALSE, sizeof(lk_search_options));
    for (guint n = 0; n < before->len && after->len <= MOST_COMBINATIONS; n++) {
        lk_search_options options = g_array_index(before, lk_search_options, n);
        const char **choice = choice_in(&options, axis);
        g_auto(GStrv) parts = *choice ? split(*choice) : nullptr;
        if (!parts)
            g_array_append_val(after, options);
        for (char **part = parts; part && *part; part++) {
            *choice = lk_arena_copy(arena, *part);
            g_array_append_val(after, options);
        }
    }
    g_array_unref(before);
    return after;
}

GArray *lk_combine(const lk_search_options *lists, void *arena, lk_error *error)
{
    GArray *all = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *lists), lists, 1);
    for (size_t n = 0; n < G_N_ELEMENTS(axes); n++)
        all = multiply(all, axes[n], arena);
    if (all->len > MOST_COMBINATIONS) {
        lk_set_error(error, LK_ERROR_LIMIT, "at most %d combinations can be run at once",
                     MOST_COMBINATIONS);
        g_clear_pointer(&all, g_array_unref);
    }
    return all;
}

static void insert_once(GArray *depths, size_t depth)
{
    guint at = depths->len;
    while (at > 0 && g_array_index(depths, size_t, at - 1) >= depth)
        at--;
    if (at == depths->len || g_array_index(depths, size_t, at) != depth)
        g_array_insert_val(depths, at, depth);
}

GArray *lk_parse_depths(const char *list, size_t limit, lk_error *error)
{
    g_autoptr(GArray) depths = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_auto(GStrv) parts = split(list ? list : "1,2,5,10,25,50,100");
    for (char **part = parts; *part; part++) {
        guint64 depth;
        if (!g_ascii_string_to_unsigned(*part, 10, 1, G_MAXUINT32, &depth, nullptr) ||
            depths->len == MOST_DEPTHS) {
            lk_set_error(error, LK_ERROR_USAGE,
                         "'%s' cannot be a depth; list up to %d whole numbers from 1, as in 1,5,10",
                         *part, MOST_DEPTHS);
            return nullptr;
        }
        insert_once(depths, !list && limit ? MIN(depth, limit) : depth);
    }
    return g_steal_pointer(&depths);
}

GHashTable *lk_parse_labels(const char *list, lk_error *error)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) parts = list ? split(list) : nullptr;
    for (char **part = parts; part && *part; part++) {
        char *sign = strchr(*part, '=');
        if (!sign || sign == *part || !sign[1]) {
            lk_set_error(error, LK_ERROR_USAGE,
                         "'%s' is not a label; write them as in 1000=rushmore,2000=pyramids",
                         *part);
            return nullptr;
        }
        g_hash_table_insert(labels, g_strchomp(g_strndup(*part, (size_t)(sign - *part))),
                            g_strchug(g_strdup(sign + 1)));
    }
    return g_steal_pointer(&labels);
}
