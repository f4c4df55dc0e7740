/* A model's weights: model.safetensors, or the shards that model.safetensors.index.json lists.
 * Opening reads only the headers. Any thread may then read any tensor. */
#pragma once

#include "base/error.h"

#define LK_WEIGHTS_FILE "model.safetensors"
#define LK_SHARDS_FILE LK_WEIGHTS_FILE ".index.json"

typedef enum {
    LK_TENSOR_F32,
    LK_TENSOR_F16,
    LK_TENSOR_BF16,
    LK_TENSOR_OTHER, /* it has no size, and cannot be read */
} lk_tensor_type;

typedef struct {
    lk_tensor_type type;
    size_t count; /* of values */
    int fd;
    uint64_t offset;
} lk_tensor;

typedef struct lk_weights lk_weights;

/* The names of the files that hold the weights. */
GStrv lk_weights_files(const char *folder, lk_error *error);

lk_weights *lk_weights_open(const char *folder, lk_error *error);
void lk_weights_close(lk_weights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_weights, lk_weights_close)

/* NULL if there is none. It lasts as long as the weights. */
const lk_tensor *lk_weights_find(const lk_weights *weights, const char *name);

/* Reads `count` values from the `first` on, all of which the tensor must have. */
bool lk_tensor_read(const lk_tensor *tensor, size_t first, size_t count, float *out,
                    lk_error *error);
