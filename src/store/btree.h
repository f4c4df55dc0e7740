/* B+ trees from a float to a descriptor. A forest is a GArray of nodes that holds no pointers, so
 * its bytes can be saved as they are, and an insertion changes only a few nodes of them. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    float key; /* not NaN; any number of entries may share one */
    uint32_t row;
    int64_t id;
} lk_entry;

enum {
    LK_NODE_SIZE = 1024
};

/* Empty trees, numbered from 0. */
GArray *lk_forest_new(size_t trees);

void lk_btree_insert(GArray *forest, size_t tree, lk_entry entry);

/* Deletes the entries that `keep` refuses. It may change the others, though not their keys. */
void lk_btree_sweep(GArray *forest, size_t tree, bool (*keep)(lk_entry *entry, void *context),
                    void *context);

/* Entries in the order of their keys, a run at a time. Good until the forest changes. */
typedef struct {
    const lk_entry *entries; /* the current run, which may be empty */
    size_t count;
    const struct lk_node *nodes, *leaf;
    float low, high;
} lk_range;

/* for (lk_range run = lk_btree_range(...); lk_range_next(&run);) covers low <= key <= high. */
lk_range lk_btree_range(const GArray *forest, size_t tree, float low, float high);
bool lk_range_next(lk_range *range);
