/* What config.json and preprocessor_config.json say of a model, with the transformers library's
 * defaults for what they leave out. */
#pragma once

#include "base/error.h"
#include "kernel/neural.h"

#define LK_CONFIG_FILE "config.json"
#define LK_FRAMING_FILE "preprocessor_config.json"
#define LK_PROCESSOR_FILE "processor_config.json" /* newer, with the same under a key */

typedef enum {
    LK_DINOV2,
    LK_CLIP,
} lk_family;

typedef struct {
    size_t width, layers, heads;
    float epsilon;
    lk_swish activation;
    bool gated;  /* SwiGLU: half of a layer's hidden values multiply the other half */
    bool causal; /* a token sees only those before it */
} lk_tower;

/* How an image becomes the model's input. */
typedef struct {
    int shorter; /* the side it is resized to; or 0, and it is stretched to: */
    int width, height;
    int crop; /* the square that is then cut from the middle */
    bool cubic;
    float mean[3], deviation[3];
} lk_framing;

typedef struct {
    lk_family family;
    lk_tower vision, text; /* only CLIP has the second */
    size_t patch;          /* pixels a side */
    bool registers;        /* DINOv2's variant with spare tokens */
    lk_framing framing;
} lk_config;

/* The name of whichever of the two files the folder has, or NULL. */
const char *lk_framing_file(const char *folder);

bool lk_config_read(const char *folder, lk_config *config, lk_error *error);
