/* A method turns an item into a descriptor. Each is one file, and one line in methods.h. */
#pragma once

#include "media/kind.h"
#include "metric/metric.h"

#include <glib.h>

/* One thread's workspace: the working image, the planes that methods share, and their results. */
typedef struct lk_canvas lk_canvas;

typedef struct {
    lk_choice choice;
    /* Raise it whenever the same file would get another descriptor. */
    int version;
    lk_kind kind;       /* the medium whose parts it describes */
    unsigned traits;    /* lk_traits */
    const char *metric; /* its default */
    size_t size;        /* the most bytes a descriptor takes; a vector takes exactly this many */
    /* Writes the descriptor of the canvas's image to `out`, and returns its size. One that is
     * not a vector may be empty, when there is nothing to say of the part. */
    size_t (*describe)(lk_canvas *canvas, void *out);
    bool learned; /* a model gives the size and the descriptors instead */
} lk_method;

/* The built-in methods. The first is the default, unless an index has a learned one. */
const lk_choice *lk_method_at(size_t n);
const lk_method *lk_method_find(const char *name, lk_error *error);

lk_canvas *lk_canvas_new(void);
void lk_canvas_free(lk_canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_canvas, lk_canvas_free)

/* Borrows `image`, of any size from 1x1, until the next call. */
void lk_canvas_set(lk_canvas *canvas, const lk_image *image);

/* The same for a part of any kind. */
void lk_canvas_set_part(lk_canvas *canvas, const lk_part *part);

/* Computed once for each image, so methods can build on one another. The descriptor is the
 * canvas's, and lasts until the next lk_canvas_set. */
lk_descriptor lk_describe(lk_canvas *canvas, const lk_method *method);
