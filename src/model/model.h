/* A DINOv2 or CLIP model in a folder, as the transformers library saves it. Embeddings are unit
 * vectors. Messages give the reason alone: the caller knows what the model is called. */
#pragma once

#include "model/config.h"
#include "model/matmul.h"

typedef struct lk_model lk_model;

/* The name of each lk_precision, in one array. */
const lk_choice *lk_precision_at(size_t n);

/* Checks the name and shape of every tensor, but reads few. */
lk_model *lk_model_open(const char *folder, lk_error *error);
void lk_model_free(lk_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_model, lk_model_free)

lk_family lk_model_family(const lk_model *model);
size_t lk_model_dimensions(const lk_model *model);

/* Readies the model for many images, in the fastest precision up to `most` that suits this CPU.
 * Nothing else may be using the model. */
bool lk_model_pack(lk_model *model, lk_precision most, unsigned threads, lk_error *error);

/* The same, but lowers `most` until the embedding of a test card is close to that in floats. Also
 * tries the tokenizer, so that a model which passes has no flaw left to show. */
bool lk_model_try(lk_model *model, lk_precision *most, unsigned threads, lk_error *error);

/* Any number of threads may call these at once. Only CLIP takes text. */
bool lk_model_embed_image(lk_model *model, const lk_image *image, float *out, lk_error *error);
bool lk_model_embed_text(lk_model *model, const char *text, float *out, lk_error *error);
