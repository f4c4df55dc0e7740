/* A corpus's vectors by cluster, in one bit a coordinate and in four. */
#pragma once

#include "kernel/signs.h"
#include "search/errand.h"
#include "search/frame.h"

/* The rows of each cluster, in panels. */
typedef struct {
    const uint32_t *starts; /* each cluster's first panel, and one past the last cluster's */
    const char *panels;
} lk_lists;

typedef struct {
    lk_corpus *corpus;
    lk_frame frame;
    const char *codes; /* an lk_nibbles a row */
    /* Those in the cache, which may name rows past the corpus's last. Then any for newer rows. */
    lk_lists lists[2];
    size_t list_count;
    size_t most_panels; /* in any one cluster */
    char *newer;        /* holds the second lists */
    const lk_originals *originals;
} lk_atlas;

/* It lasts as long as the corpus. NULL after a failure. */
const lk_atlas *lk_atlas_of(lk_corpus *corpus, lk_space space);

static inline const lk_nibbles *lk_atlas_code(const lk_atlas *atlas, size_t row)
{
    return (const void *)(atlas->codes + row * lk_nibbles_size(atlas->frame.width));
}
