/* The transformer that DINOv2 and both towers of CLIP share: from tokens to one unit vector. */
#pragma once

#include "model/config.h"
#include "model/dense.h"

/* The dense layers of a block. */
enum {
    LK_QUERY,
    LK_KEY,
    LK_VALUE,
    LK_MERGE,
    LK_EXPAND,
    LK_CONTRACT,
    LK_DENSE_LAYERS,
};

/* What a family calls the parts of a block. Norms and scales belong to its two halves. */
typedef struct {
    const char *blocks;
    const char *dense[LK_DENSE_LAYERS];
    const char *norms[2];
    const char *scales[2]; /* or NULL */
} lk_block_names;

extern const lk_block_names lk_clip_blocks;

typedef struct {
    lk_dense dense[LK_DENSE_LAYERS];
    lk_affinity norms[2];
} lk_block;

typedef struct {
    lk_tower tower;
    lk_block *blocks;
    lk_affinity last_norm;
    lk_dense projection; /* with no outputs if there is none */
} lk_encoder;

/* Loads the blocks and the last norm from under the loader's prefix, and the projection, unless it
 * is NULL, from the top. */
lk_encoder lk_encoder_load(lk_loader *loader, lk_tower tower, const lk_block_names *names,
                           const char *last_norm, const char *projection);

static inline size_t lk_encoder_dimensions(const lk_encoder *encoder)
{
    return encoder->projection.outputs ? encoder->projection.outputs : encoder->tower.width;
}

/* The precision of what is too delicate for bytes, when the dense layers have `precision`. */
lk_precision lk_delicate(lk_precision precision);

/* Overwrites the tokens, and gives what the last of them has become. */
void lk_encode(const lk_encoder *encoder, float *tokens, size_t count, lk_workspace *space,
               float *out);
