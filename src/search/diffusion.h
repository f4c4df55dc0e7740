/* Spreading scores along the links between near neighbours. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct lk_web lk_web;

/* Writes the distances from one node to all. Called on several threads at once. */
typedef void (*lk_reach_fn)(const void *context, size_t node, float *distances);

lk_web *lk_web_new(size_t nodes, lk_reach_fn reach, const void *context, unsigned threads);
void lk_web_free(lk_web *web);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_web, lk_web_free)

/* Replaces each node's seed, which is not negative, with its score. */
void lk_web_diffuse(const lk_web *web, float *values);
