/* The tower that embeds an image. */
#pragma once

#include "model/encoder.h"

typedef struct {
    lk_framing framing;
    size_t patch, side; /* pixels along a patch, and patches along the image */
    lk_dense embedding;
    /* What each token starts from: the patches' positions, any registers, and the class token. */
    float *starts;
    size_t count;
    lk_affinity first_norm; /* or NULLs */
    lk_encoder encoder;
} lk_vision;

lk_vision lk_vision_load(lk_loader *loader, const lk_config *config);

/* Packs part n of the tower, which has one for each of its blocks. */
void lk_vision_pack(lk_vision *vision, size_t n, lk_precision precision, lk_workspace *space);
void lk_vision_unpack(lk_vision *vision);

void lk_vision_embed(const lk_vision *vision, const lk_image *image, lk_workspace *space,
                     float *out);
