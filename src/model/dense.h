/* A fully connected layer, y = W x + b, on many rows x at once.
 *
 * As loaded, it reads W from the file each time, in floats. That is the quickest way to run a few
 * rows once, and takes no memory. Packed, it holds W in the precision that was asked for. */
#pragma once

#include "base/desk.h"
#include "model/loader.h"
#include "model/matmul.h"

/* What one thread needs to run a model. After a failure, results mean nothing. */
typedef struct {
    lk_multiplier *multiplier;
    lk_desk *lasting, *passing, *sums; /* cleared for each input, half of a block, and product */
    lk_error failure;
} lk_workspace;

lk_workspace *lk_workspace_new(void);
void lk_workspace_free(lk_workspace *space);
bool lk_workspace_ok(const lk_workspace *space, lk_error *error);

/* Rows in the form that a product takes. */
typedef struct {
    lk_precision precision;
    size_t count, width;
    char *values;
    float *scales;    /* of each row of bytes */
    lk_levels levels; /* likewise */
} lk_rows;

lk_rows lk_rows_new(lk_desk *desk, lk_precision precision, size_t count, size_t width);

/* May overwrite `values`. */
void lk_rows_set(const lk_rows *rows, size_t n, float *values);

/* `count` of the rows, from the `first` on. */
lk_rows lk_rows_part(lk_rows rows, size_t first, size_t count);

typedef struct {
    size_t inputs, outputs;
    const lk_tensor *weights;
    float *gain, *bias; /* of each output */
    lk_precision precision;
    void *packed;
    float *packed_gain; /* for bytes: with the scale of each row of W */
    int32_t *excess;    /* and what the zero level of the inputs adds to each sum */
} lk_dense;

/* With `outputs` 0, it has as many as the file gives it. The bias is optional. */
lk_dense lk_dense_load(lk_loader *loader, const char *name, size_t inputs, size_t outputs);

/* Multiplies each output by a factor. Comes before packing. */
void lk_dense_scale(lk_dense *dense, const float *factors);

void lk_dense_pack(lk_dense *dense, lk_precision precision, lk_workspace *space);
void lk_dense_unpack(lk_dense *dense);

/* The outputs of a layer. They last until the workspace's next product. */
typedef struct {
    const lk_dense *dense;
    const float *scales;
    const void *sums;
} lk_outputs;

/* The rows must have the layer's precision. */
lk_outputs lk_dense_run(const lk_dense *dense, lk_rows rows, lk_workspace *space);
void lk_outputs_get(const lk_outputs *outputs, size_t n, float *out);
