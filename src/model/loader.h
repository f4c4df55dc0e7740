/* Taking a model's tensors by name. The first that is missing or misshapen is remembered, and from
 * then on all are NULL, so a whole tower can be put together before asking how it went. */
#pragma once

#include "kernel/neural.h"
#include "model/safetensors.h"

typedef struct {
    const lk_weights *weights;
    void *arena;     /* owns what is read */
    char prefix[96]; /* of every name */
    lk_error failure;
} lk_loader;

#define lk_loader_enter(loader, ...) \
    g_snprintf((loader)->prefix, sizeof(loader)->prefix, __VA_ARGS__)

/* Whether there is a tensor called `name` followed by `suffix`. */
bool lk_loader_has(const lk_loader *loader, const char *name, const char *suffix);

/* That tensor, which must hold `*rows` rows of `width`. If `*rows` is 0, any number will do, and it
 * is set. */
const lk_tensor *lk_load_tensor(lk_loader *loader, const char *name, const char *suffix,
                                size_t *rows, size_t width);

/* The same, read. */
float *lk_load_values(lk_loader *loader, const char *name, const char *suffix, size_t *rows,
                      size_t width);
float *lk_load_row(lk_loader *loader, const char *name, const char *suffix, size_t width);

/* The weight and bias of a layer normalisation. */
lk_affinity lk_load_norm(lk_loader *loader, const char *name, size_t width);
