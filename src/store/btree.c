/* Tree n has its root at node n for good: a root that fills up moves its entries down. Full nodes
 * are split on the way down, so an insertion never climbs back. Deleting merges no nodes, since the
 * trees are built anew long before they could grow thin. */
#include "store/btree.h"

#include <math.h>

enum {
    ORDER = LK_NODE_SIZE / sizeof(lk_entry) - 1
};

/* In an inner node, entry i names a child in `row`. Keys in the children before it are at most its
 * key, and the rest are at least that; entry 0's key is not looked at. */
typedef struct lk_node {
    uint32_t count;
    uint32_t height; /* 0 for a leaf */
    uint64_t next;   /* the node to the right, or 0 */
    lk_entry entries[ORDER];
} node;

static_assert(sizeof(node) == LK_NODE_SIZE);

static node *node_at(const GArray *forest, size_t n)
{
    return &g_array_index(forest, node, n);
}

GArray *lk_forest_new(size_t trees)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(node)), (guint)trees);
}

/* The first entry from `first` on whose key is not below `key`, or the count. */
static size_t find(const node *n, size_t first, float key)
{
    for (size_t end = n->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (n->entries[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The entry for the leftmost child that may hold `key`. */
static size_t branch(const node *inner, float key)
{
    return find(inner, 1, key) - 1;
}

static void put(node *n, size_t place, lk_entry entry)
{
    memmove(n->entries + place + 1, n->entries + place, (n->count++ - place) * sizeof entry);
    n->entries[place] = entry;
}

static void split_child(GArray *forest, size_t parent, size_t place)
{
    node *left = node_at(forest, node_at(forest, parent)->entries[place].row);
    node right = {.count = ORDER / 2, .height = left->height, .next = left->next};
    left->count -= right.count;
    left->next = forest->len;
    memcpy(right.entries, left->entries + left->count, right.count * sizeof(lk_entry));
    put(node_at(forest, parent), place + 1, (lk_entry){right.entries[0].key, .row = forest->len});
    g_array_append_val(forest, right);
}

static void deepen(GArray *forest, size_t root)
{
    node old = *node_at(forest, root);
    *node_at(forest, root) = (node){1, old.height + 1, .entries = {{.row = forest->len}}};
    g_array_append_val(forest, old);
}

void lk_btree_insert(GArray *forest, size_t tree, lk_entry entry)
{
    size_t at = tree;
    if (node_at(forest, at)->count == ORDER)
        deepen(forest, at);
    while (node_at(forest, at)->height) {
        size_t place = branch(node_at(forest, at), entry.key);
        size_t child = node_at(forest, at)->entries[place].row;
        if (node_at(forest, child)->count == ORDER)
            split_child(forest, at, place);
        else
            at = child;
    }
    node *leaf = node_at(forest, at);
    put(leaf, find(leaf, 0, entry.key), entry);
}

static node *find_leaf(const GArray *forest, size_t tree, float key)
{
    node *n = node_at(forest, tree);
    while (n->height)
        n = node_at(forest, n->entries[branch(n, key)].row);
    return n;
}

void lk_btree_sweep(GArray *forest, size_t tree, bool (*keep)(lk_entry *entry, void *context),
                    void *context)
{
    for (node *leaf = find_leaf(forest, tree, -INFINITY); leaf;
         leaf = leaf->next ? node_at(forest, leaf->next) : nullptr) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < leaf->count; i++)
            if (keep(&leaf->entries[i], context))
                leaf->entries[kept++] = leaf->entries[i];
        leaf->count = kept;
    }
}

lk_range lk_btree_range(const GArray *forest, size_t tree, float low, float high)
{
    return (lk_range){
        .nodes = node_at(forest, 0),
        .leaf = find_leaf(forest, tree, low),
        .low = low,
        .high = high,
    };
}

bool lk_range_next(lk_range *range)
{
    const node *leaf = range->leaf;
    if (!leaf)
        return false;
    size_t first = leaf->entries[0].key < range->low ? find(leaf, 0, range->low) : 0;
    size_t end = leaf->count;
    while (end > first && leaf->entries[end - 1].key > range->high)
        end--;
    range->entries = leaf->entries + first;
    range->count = end - first;
    range->leaf = end == leaf->count && leaf->next ? range->nodes + leaf->next : nullptr;
    return true;
}
