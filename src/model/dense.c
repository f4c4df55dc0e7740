/* In bytes, x ≈ s (q - z) and a row of W ≈ t r, each with a scale of its own, so that
 *
 *     W x ≈ s t (r·q - z Σr).
 */
#include "model/dense.h"

#include "base/arena.h"

enum {
    MOST_OUTPUTS = 1 << 16, /* which keeps sums of bytes within 32 bits in the next layer */
};

lk_workspace *lk_workspace_new(void)
{
    lk_workspace *space = g_new(lk_workspace, 1);
    *space = (lk_workspace){lk_multiplier_new(), lk_desk_new(), lk_desk_new(), lk_desk_new(), {}};
    return space;
}

void lk_workspace_free(lk_workspace *space)
{
    lk_multiplier_free(space->multiplier);
    lk_desk_free(space->lasting);
    lk_desk_free(space->passing);
    lk_desk_free(space->sums);
    g_free(space);
}

bool lk_workspace_ok(const lk_workspace *space, lk_error *error)
{
    return space->failure.status ? lk_fail_as(error, &space->failure)
                                 : lk_multiplier_ok(space->multiplier, error);
}

constexpr lk_levels input_levels = {128, 127};

lk_rows lk_rows_new(lk_desk *desk, lk_precision precision, size_t count, size_t width)
{
    return (lk_rows){
        .precision = precision,
        .count = count,
        .width = width,
        .values = lk_desk_take(desk, count * width * lk_precision_size(precision)),
        .scales = lk_desk_take(desk, count * sizeof(float)),
        .levels = input_levels,
    };
}

void lk_rows_set(const lk_rows *rows, size_t n, float *values)
{
    void *row = rows->values + n * rows->width * lk_precision_size(rows->precision);
    if (rows->precision == LK_INT8)
        rows->scales[n] = lk_neural()->quantise(values, rows->width, rows->levels, row);
    else if (rows->precision == LK_BF16)
        lk_neural()->narrow(values, rows->width, row);
    else
        memcpy(row, values, rows->width * sizeof *values);
}

lk_rows lk_rows_part(lk_rows rows, size_t first, size_t count)
{
    rows.values += first * rows.width * lk_precision_size(rows.precision);
    rows.scales += first;
    rows.count = count;
    return rows;
}

static float *filled(lk_loader *loader, size_t count, float value)
{
    float *values = lk_arena_keep(loader->arena, g_new(float, count));
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

lk_dense lk_dense_load(lk_loader *loader, const char *name, size_t inputs, size_t outputs)
{
    lk_dense dense = {.inputs = inputs, .outputs = outputs};
    dense.weights = lk_load_tensor(loader, name, ".weight", &dense.outputs, inputs);
    if (dense.weights && dense.outputs > MOST_OUTPUTS)
        lk_set_error(&loader->failure, LK_ERROR_LIMIT, "%s%s has over %d outputs", loader->prefix,
                     name, MOST_OUTPUTS);
    if (loader->failure.status)
        return (lk_dense){};
    dense.gain = filled(loader, dense.outputs, 1);
    dense.bias = lk_loader_has(loader, name, ".bias")
                     ? lk_load_row(loader, name, ".bias", dense.outputs)
                     : filled(loader, dense.outputs, 0);
    return dense;
}

void lk_dense_scale(lk_dense *dense, const float *factors)
{
    lk_neural()->multiply(factors, dense->outputs, dense->gain);
    lk_neural()->multiply(factors, dense->outputs, dense->bias);
}

static float *read_weights(const lk_dense *dense, lk_workspace *space)
{
    float *weights = lk_desk_take(space->sums, dense->weights->count * sizeof(float));
    lk_tensor_read(dense->weights, 0, dense->weights->count, weights, &space->failure);
    return weights;
}

static void note_scales(lk_dense *dense, const lk_rows *weights)
{
    dense->packed_gain = g_new(float, dense->outputs);
    dense->excess = g_new(int32_t, dense->outputs);
    for (size_t n = 0; n < dense->outputs; n++) {
        const int8_t *row = (const int8_t *)weights->values + n * dense->inputs;
        int32_t sum = 0;
        for (size_t i = 0; i < dense->inputs; i++)
            sum += row[i];
        dense->excess[n] = sum * input_levels.zero;
        dense->packed_gain[n] = dense->gain[n] * weights->scales[n];
    }
}

void lk_dense_pack(lk_dense *dense, lk_precision precision, lk_workspace *space)
{
    lk_dense_unpack(dense);
    lk_desk_clear(space->sums);
    float *weights = read_weights(dense, space);
    lk_rows rows = lk_rows_new(space->sums, precision, dense->outputs, dense->inputs);
    /* Where one factor must give up a bit, the weights miss it far less. */
    rows.levels = (lk_levels){0, lk_matmul_takes_full_bytes() ? 127 : 63};
    for (size_t n = 0; n < dense->outputs; n++)
        lk_rows_set(&rows, n, weights + n * dense->inputs);
    if (precision == LK_INT8)
        note_scales(dense, &rows);
    lk_factors factors = {0, dense->inputs, dense->outputs, precision, LK_BY_COLUMNS};
    dense->packed = lk_pack(space->multiplier, factors, rows.values);
    dense->precision = precision;
}

void lk_dense_unpack(lk_dense *dense)
{
    g_clear_pointer(&dense->packed, g_aligned_free);
    g_clear_pointer(&dense->packed_gain, g_free);
    g_clear_pointer(&dense->excess, g_free);
    dense->precision = LK_F32;
}

lk_outputs lk_dense_run(const lk_dense *dense, lk_rows rows, lk_workspace *space)
{
    lk_desk_clear(space->sums);
    void *sums = lk_desk_take(space->sums, rows.count * dense->outputs * sizeof(float));
    lk_factors factors = {rows.count, dense->inputs, dense->outputs, dense->precision,
                          dense->packed ? LK_PACKED : LK_BY_COLUMNS};
    lk_multiply(space->multiplier, factors, rows.values,
                dense->packed ? dense->packed : read_weights(dense, space), sums);
    return (lk_outputs){dense, rows.scales, sums};
}

void lk_outputs_get(const lk_outputs *outputs, size_t n, float *out)
{
    const lk_dense *dense = outputs->dense;
    size_t count = dense->outputs;
    if (dense->precision == LK_INT8)
        lk_neural()->finish_whole((const int32_t *)outputs->sums + n * count, dense->excess,
                                  outputs->scales[n], count,
                                  (lk_affinity){dense->packed_gain, dense->bias}, out);
    else
        lk_neural()->finish((const float *)outputs->sums + n * count, count,
                            (lk_affinity){dense->gain, dense->bias}, out);
}
