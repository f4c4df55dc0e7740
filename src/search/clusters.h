/* A method's vectors in clusters, under one metric: K centres, and for each a B+ tree of the rows
 * nearest it, keyed by their distance to it. This is what the cache keeps; clustering.h makes it.
 * Centres, and the vectors given here, are in the metric's form if it has one.
 */
#pragma once

#include "base/select.h"
#include "cluster/validity.h"
#include "store/btree.h"
#include "store/descriptors.h"

/* Which rows a search examines. With d the query's distance to a centre, they are those whose keys
 * are within c of d. */
typedef struct {
    float c_same; /* c in the nearest cluster */
    float c_diff; /* c in others */
    float reach;  /* others are those whose d is at most this many times the least */
} lk_shell;

/* Saved as it stands, so it has no padding. */
typedef struct {
    int64_t epoch, last_id; /* name the descriptors that the trees hold, as in descriptors.h */
    uint32_t rows;          /* how many those are */
    uint32_t first_rows;    /* how many there were when the centres were made */
    uint32_t changes;       /* rows added or deleted since */
    float first_spread;     /* the mean key then */
    uint32_t count;         /* K */
    uint32_t votes[LK_VALIDITY_INDEXES];
    lk_shell shell;
    uint32_t width;
} lk_clusters_state;

typedef struct {
    const lk_metric *metric;
    lk_clusters_state state;
    float *centres;
    GArray *forest;
} lk_clusters;

/* As last saved, however the method has changed since. NULL if the cache has nothing sound. */
lk_clusters *lk_clusters_load(const lk_db *db, const lk_stored_method *method,
                              const lk_metric *metric);
void lk_clusters_save(const lk_clusters *clusters, const lk_db *db, const lk_stored_method *method);
void lk_clusters_free(lk_clusters *clusters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_clusters, lk_clusters_free)

/* Every cluster, as a `row`, with the distance from `vector` to its centre; the nearest first. */
lk_pick *lk_clusters_rank(const lk_clusters *clusters, const float *vector);

/* Puts each vector in the tree of its nearest centre. They are those of `rows`, or of rows 0, 1,
 * ... if that is NULL, in a corpus that has these `keys`. */
void lk_clusters_insert(lk_clusters *clusters, lk_matrix vectors, const uint32_t *rows,
                        const lk_key *keys, unsigned threads);

/* The mean key. */
float lk_clusters_spread(const lk_clusters *clusters);

/* All of one cluster. */
lk_range lk_clusters_members(const lk_clusters *clusters, size_t cluster);
