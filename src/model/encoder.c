/* Each block adds to every token x, in turn,
 *
 *     Merge(softmax(Q Kᵀ / √d) V), head by head, with Q, K and V from norm(x), and
 *     Contract(activation(Expand(norm(x)))).
 *
 * Only the last token is wanted in the end, so the last block takes just keys and values from the
 * others. Whatever lies between two products is done a row at a time, within the nearest cache. */
#include "model/encoder.h"

#include "base/arena.h"

#include <math.h>

const lk_block_names lk_clip_blocks = {
    .blocks = "encoder.layers",
    .dense = {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj",
              "mlp.fc1", "mlp.fc2"},
    .norms = {"layer_norm1", "layer_norm2"},
};

static lk_block load_block(lk_loader *loader, const lk_tower *tower, const lk_block_names *names)
{
    lk_block block;
    size_t width = tower->width;
    for (int n = LK_QUERY; n <= LK_EXPAND; n++)
        block.dense[n] = lk_dense_load(loader, names->dense[n], width, n == LK_EXPAND ? 0 : width);
    size_t hidden = block.dense[LK_EXPAND].outputs / (tower->gated ? 2 : 1);
    block.dense[LK_CONTRACT] =
        lk_dense_load(loader, names->dense[LK_CONTRACT], MAX(hidden, 1), width);
    for (int half = 0; half < 2; half++) {
        block.norms[half] = lk_load_norm(loader, names->norms[half], width);
        const float *scale =
            names->scales[half] ? lk_load_row(loader, names->scales[half], "", width) : nullptr;
        if (scale)
            lk_dense_scale(&block.dense[half ? LK_CONTRACT : LK_MERGE], scale);
    }
    return block;
}

lk_encoder lk_encoder_load(lk_loader *loader, lk_tower tower, const lk_block_names *names,
                           const char *last_norm, const char *projection)
{
    g_autofree char *root = g_strdup(loader->prefix);
    lk_encoder encoder = {.tower = tower,
                          .blocks = lk_arena_keep(loader->arena, g_new(lk_block, tower.layers)),
                          .last_norm = lk_load_norm(loader, last_norm, tower.width)};
    for (size_t n = 0; n < tower.layers; n++) {
        lk_loader_enter(loader, "%s%s.%zu.", root, names->blocks, n);
        encoder.blocks[n] = load_block(loader, &tower, names);
    }
    *loader->prefix = '\0';
    if (projection)
        encoder.projection = lk_dense_load(loader, projection, tower.width, 0);
    return encoder;
}

lk_precision lk_delicate(lk_precision precision)
{
    return precision != LK_F32 && lk_matmul_favours(LK_BF16) ? LK_BF16 : LK_F32;
}

/* A block at work. It changes the tokens from `first` on. */
typedef struct {
    const lk_tower *tower;
    const lk_block *block;
    float *tokens;
    size_t first, count;
    lk_workspace *space;
} pass;

static float *take_floats(const pass *p, size_t count)
{
    return lk_desk_take(p->space->passing, count * sizeof(float));
}

static lk_rows take_rows(const pass *p, int layer, size_t count)
{
    const lk_dense *dense = &p->block->dense[layer];
    return lk_rows_new(p->space->passing, dense->precision, count, dense->inputs);
}

static lk_rows normalised(const pass *p, int half, size_t first)
{
    size_t width = p->tower->width;
    lk_rows rows = take_rows(p, half ? LK_EXPAND : LK_QUERY, p->count - first);
    float *row = take_floats(p, width);
    for (size_t n = 0; n < rows.count; n++) {
        lk_neural()->normalise(p->tokens + (first + n) * width, width, p->tower->epsilon,
                               p->block->norms[half], row);
        lk_rows_set(&rows, n, row);
    }
    return rows;
}

static void add_to_tokens(const pass *p, int layer, lk_rows rows)
{
    size_t width = p->tower->width;
    lk_outputs outputs = lk_dense_run(&p->block->dense[layer], rows, p->space);
    float *row = take_floats(p, width);
    for (size_t n = 0; n < rows.count; n++) {
        lk_outputs_get(&outputs, n, row);
        lk_neural()->add(row, width, p->tokens + (p->first + n) * width);
    }
}

/* The layer's outputs, head after head, each padded with zeros to `length` rows. */
static lk_rows split_heads(const pass *p, int layer, lk_rows inputs, size_t length)
{
    size_t width = p->tower->width, heads = p->tower->heads;
    lk_outputs outputs = lk_dense_run(&p->block->dense[layer], inputs, p->space);
    lk_rows split = lk_rows_new(p->space->passing, lk_delicate(inputs.precision), heads * length,
                                width / heads);
    float *row = take_floats(p, width);
    for (size_t n = 0; n < length; n++) {
        if (n < inputs.count)
            lk_outputs_get(&outputs, n, row);
        else
            memset(row, 0, width * sizeof *row);
        for (size_t head = 0; head < heads; head++)
            lk_rows_set(&split, head * length + n, row + head * split.width);
    }
    return split;
}

/* From the scores of one head to the share that each token takes from each. Dividing the shares by
 * their totals is left until they have been used, when there are fewer values. */
static void share_out(const pass *p, float *scores, float sharpness, const lk_rows *shares,
                      float *totals)
{
    for (size_t n = 0; n < shares->count; n++, scores += shares->width) {
        for (size_t i = p->tower->causal ? p->first + n + 1 : p->count; i < shares->width; i++)
            scores[i] = -INFINITY;
        totals[n] = lk_neural()->exponentiate(scores, shares->width, sharpness);
        lk_rows_set(shares, n, scores);
    }
}

/* Returns what each head gathers for each token, head after head, and their `totals` likewise. */
static const float *gather(const pass *p, float *totals)
{
    size_t count = p->count - p->first, length = (p->count + LK_LANES - 1) / LK_LANES * LK_LANES;
    lk_rows inputs = normalised(p, 0, 0);
    lk_rows queries = split_heads(p, LK_QUERY, lk_rows_part(inputs, p->first, count), count);
    lk_rows keys = split_heads(p, LK_KEY, inputs, length);
    lk_rows values = split_heads(p, LK_VALUE, inputs, length);

    lk_precision precision = keys.precision;
    size_t depth = keys.width;
    lk_rows shares = lk_rows_new(p->space->passing, precision, count, length);
    float *scores = take_floats(p, count * length);
    float *gathered = take_floats(p, count * p->tower->width);
    for (size_t head = 0; head < p->tower->heads; head++) {
        lk_multiply(p->space->multiplier,
                    (lk_factors){count, depth, length, precision, LK_BY_COLUMNS},
                    lk_rows_part(queries, head * count, count).values,
                    lk_rows_part(keys, head * length, length).values, scores);
        share_out(p, scores, 1 / sqrtf((float)depth), &shares, totals + head * count);
        lk_multiply(p->space->multiplier, (lk_factors){count, length, depth, precision, LK_BY_ROWS},
                    shares.values, lk_rows_part(values, head * length, length).values,
                    gathered + head * count * depth);
    }
    return gathered;
}

static void attend(const pass *p)
{
    lk_desk_clear(p->space->passing);
    size_t heads = p->tower->heads, depth = p->tower->width / heads;
    float *totals = take_floats(p, heads * p->count);
    const float *gathered = gather(p, totals);
    lk_rows joined = take_rows(p, LK_MERGE, p->count - p->first);
    float *row = take_floats(p, joined.width);
    for (size_t n = 0; n < joined.count; n++) {
        for (size_t head = 0, at = n; head < heads; head++, at += joined.count)
            lk_neural()->scale(gathered + at * depth, depth, 1 / totals[at], row + head * depth);
        lk_rows_set(&joined, n, row);
    }
    add_to_tokens(p, LK_MERGE, joined);
}

static void feed_forward(const pass *p)
{
    lk_desk_clear(p->space->passing);
    const lk_dense *expand = &p->block->dense[LK_EXPAND];
    lk_outputs outputs = lk_dense_run(expand, normalised(p, 1, p->first), p->space);
    lk_rows hidden = take_rows(p, LK_CONTRACT, p->count - p->first);
    float *row = take_floats(p, expand->outputs);
    for (size_t n = 0; n < hidden.count; n++) {
        lk_outputs_get(&outputs, n, row);
        lk_neural()->activate(row, hidden.width, p->tower->activation);
        if (p->tower->gated)
            lk_neural()->multiply(row + hidden.width, hidden.width, row);
        lk_rows_set(&hidden, n, row);
    }
    add_to_tokens(p, LK_CONTRACT, hidden);
}

static void conclude(const lk_encoder *encoder, float *token, lk_workspace *space, float *out)
{
    size_t width = encoder->tower.width, dimensions = lk_encoder_dimensions(encoder);
    lk_rows row = lk_rows_new(space->passing, LK_F32, 1, width);
    bool projected = encoder->projection.outputs;
    lk_neural()->normalise(token, width, encoder->tower.epsilon, encoder->last_norm,
                           projected ? (float *)row.values : out);
    if (projected) {
        lk_outputs outputs = lk_dense_run(&encoder->projection, row, space);
        lk_outputs_get(&outputs, 0, out);
    }
    double square = 0;
    for (size_t i = 0; i < dimensions; i++)
        square += (double)out[i] * out[i];
    if (!isnormal(square) && !space->failure.status)
        lk_set_error(&space->failure, LK_ERROR_INPUT,
                     "its weights are damaged, for they give no usable numbers");
    for (size_t i = 0; i < dimensions; i++)
        out[i] = (float)(out[i] / sqrt(square));
}

void lk_encode(const lk_encoder *encoder, float *tokens, size_t count, lk_workspace *space,
               float *out)
{
    const lk_tower *tower = &encoder->tower;
    for (size_t n = 0; n < tower->layers; n++) {
        size_t first = n + 1 == tower->layers ? count - 1 : 0;
        pass p = {tower, &encoder->blocks[n], tokens, first, count, space};
        attend(&p);
        feed_forward(&p);
    }
    conclude(encoder, tokens + (count - 1) * tower->width, space, out);
}
