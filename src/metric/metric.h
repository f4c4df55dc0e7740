/* A metric is a distance between two descriptors. Each is one file, and one line below. */
#pragma once

#include "likeness.h"

/* What one method makes of one item: floats for a vector, the method's own layout for a set. */
typedef struct {
    const void *data;
    size_t size; /* in bytes */
} lk_descriptor;

/* What is true of every descriptor of a method, and so which metrics suit it. */
typedef enum {
    LK_VECTOR = 1 << 0,        /* a fixed number of floats */
    LK_NONNEGATIVE = 1 << 1,   /* none of them below zero */
    LK_COLOUR_SHARES = 1 << 2, /* a share for each of the LK_COLOUR_BINS */
    LK_REGION_SET = 1 << 3,    /* an lk_regions */
    LK_KEYPOINTS = 1 << 4,     /* an lk_constellation */
    LK_UTTERANCE = 1 << 5,     /* an lk_utterance */
} lk_traits;

/* Another form of a descriptor, always of one size. */
typedef struct {
    const char *name; /* of its column in the cache */
    int version;      /* raise it when `encode` changes */
    size_t (*size)(size_t descriptor_size);
    void (*encode)(lk_descriptor descriptor, void *code);
} lk_coding;

/* A cheap look at many rows: a value for each of `count` codes that lie end to end. */
typedef struct {
    const lk_coding *coding;
    void (*run)(lk_descriptor query, const void *codes, size_t count, float *out);
} lk_screen;

typedef struct {
    lk_choice choice;
    unsigned needs; /* lk_traits */
    /* Optional: the form in which `measure` takes both the query and the rows. */
    const lk_coding *form;
    /* The distances from `query` to `count` descriptors of `size` bytes each that lie end to end.
     * Each result depends on its own pair alone, to the last bit. */
    void (*measure)(lk_descriptor query, const void *rows, size_t size, size_t count, float *out);
    /* Optional: give values that `measure` never falls below, and never rises above. */
    const lk_screen *bound, *cap;
    /* Optional: how many seconds into the row's part the query was found. */
    float (*locate)(lk_descriptor query, lk_descriptor row);
} lk_metric;

/* Those that users may name. The line X(name) stands for the `lk_metric_name` that name.c defines,
 * and has that file built, unless it names another. */
/* clang-format off */
#define LK_EACH_METRIC(X) \
    X(l1) /* in vector.c */ \
    X(l2) /* in vector.c */ \
    X(linf) /* in vector.c */ \
    X(cosine) /* in vector.c */ \
    X(chi2) /* in vector.c */ \
    X(intersection) /* in vector.c */ \
    X(hellinger) /* in vector.c */ \
    X(quadratic) \
    X(emd) \
    X(matches) /* in constellation.c */ \
    X(warping) \
    /* end of the list */
/* clang-format on */

#define LK_DECLARE_METRIC(name) extern const lk_metric lk_metric_##name;
LK_EACH_METRIC(LK_DECLARE_METRIC)

const lk_choice *lk_metric_at(size_t n);

/* The metric called `name`, if it suits descriptors that have `traits`. If not, the error says why,
 * naming them as those of `method`, and lists the metrics that do. */
const lk_metric *lk_metric_find(const char *name, const char *method, unsigned traits,
                                lk_error *error);
