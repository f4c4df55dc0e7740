/* Attention does not care for the order of tokens, so the class token goes last, where the encoder
 * looks for its answer. */
#include "model/vision.h"

#include "base/arena.h"
#include "kernel/elementary.h"
#include "kernel/resample.h"

static const lk_block_names dinov2_blocks = {
    .blocks = "encoder.layer",
    .dense = {"attention.attention.query", "attention.attention.key", "attention.attention.value",
              "attention.output.dense", "mlp.fc1", "mlp.fc2"},
    .norms = {"norm1", "norm2"},
    .scales = {"layer_scale1.lambda1", "layer_scale2.lambda1"},
};

/* The share of each of `from` samples in sample i of `to`, by PyTorch's bicubic interpolation:
 * plain, which repeats the ends, or antialiased, which leaves out what lies past them. */
static void find_shares(size_t from, size_t to, size_t i, bool antialias, double *shares)
{
    double step = (double)from / (double)to, centre = ((double)i + 0.5) * step - 0.5;
    double spread = antialias ? MAX(step, 1) : 1, total = 0;
    int last = (int)from - 1, margin = antialias ? 0 : 2;
    memset(shares, 0, from * sizeof *shares);
    for (int j = -margin; j <= last + margin; j++) {
        double share = lk_cubic((j - centre) / spread, antialias ? -0.5 : -0.75);
        shares[CLAMP(j, 0, last)] += share;
        total += share;
    }
    for (size_t j = 0; j < from; j++)
        shares[j] /= total;
}

/* Adds to `to` rows of `length` the interpolation of `from` such rows. */
static void stretch(const float *in, size_t from, float *out, size_t to, size_t length,
                    bool antialias)
{
    g_autofree double *shares = g_new(double, from);
    for (size_t i = 0; i < to; i++) {
        find_shares(from, to, i, antialias, shares);
        for (size_t j = 0; j < from; j++)
            for (size_t x = 0; shares[j] != 0 && x < length; x++)
                out[i * length + x] += (float)shares[j] * in[j * length + x];
    }
}

/* The positions were learned on a square of patches, perhaps of another size than ours. */
static void load_starts(lk_vision *vision, lk_loader *loader, const lk_config *config,
                        const char *positions_name, const char *class_name)
{
    size_t width = config->vision.width, side = vision->side, count = 0, spare = 0;
    const float *positions = lk_load_values(loader, positions_name, "", &count, width);
    const float *class = lk_load_row(loader, class_name, "", width);
    const float *registers =
        config->registers ? lk_load_values(loader, "embeddings.register_tokens", "", &spare, width)
                          : nullptr;
    size_t learned = (size_t)sqrt((double)count - 0.5 * (count > 0));
    if (!loader->failure.status && (count < 2 || learned * learned + 1 != count || spare > 256))
        lk_set_error(&loader->failure, LK_ERROR_INPUT,
                     "its tokens do not make a square of patches");
    if (loader->failure.status)
        return;

    vision->count = side * side + spare + 1;
    vision->starts = lk_arena_keep(loader->arena, g_new0(float, vision->count *width));
    g_autofree float *rows = g_new0(float, side * learned * width);
    stretch(positions + width, learned, rows, side, learned * width, config->registers);
    for (size_t y = 0; y < side; y++)
        stretch(rows + y * learned * width, learned, vision->starts + y * side * width, side, width,
                config->registers);
    float *next = vision->starts + side * side * width;
    if (registers)
        next = mempcpy(next, registers, spare * width * sizeof *next);
    for (size_t i = 0; i < width; i++)
        next[i] = class[i] + positions[i];
}

static void load_dinov2(lk_vision *vision, lk_loader *loader, const lk_config *config)
{
    /* A classifier built on the model keeps it under its family's name. */
    *loader->prefix = '\0';
    if (!lk_loader_has(loader, "embeddings.cls_token", "")) {
        const char *family = config->registers ? "dinov2_with_registers." : "dinov2.";
        if (lk_loader_has(loader, family, "embeddings.cls_token"))
            lk_loader_enter(loader, "%s", family);
    }
    vision->embedding = lk_dense_load(loader, "embeddings.patch_embeddings.projection",
                                      3 * config->patch * config->patch, config->vision.width);
    load_starts(vision, loader, config, "embeddings.position_embeddings", "embeddings.cls_token");
    lk_block_names names = dinov2_blocks;
    if (config->vision.gated) {
        names.dense[LK_EXPAND] = "mlp.weights_in";
        names.dense[LK_CONTRACT] = "mlp.weights_out";
    }
    vision->encoder = lk_encoder_load(loader, config->vision, &names, "layernorm", nullptr);
}

static void load_clip(lk_vision *vision, lk_loader *loader, const lk_config *config)
{
    lk_loader_enter(loader, "vision_model.");
    vision->embedding = lk_dense_load(loader, "embeddings.patch_embedding",
                                      3 * config->patch * config->patch, config->vision.width);
    load_starts(vision, loader, config, "embeddings.position_embedding.weight",
                "embeddings.class_embedding");
    vision->first_norm = lk_load_norm(loader, "pre_layrnorm", config->vision.width); /* sic */
    vision->encoder = lk_encoder_load(loader, config->vision, &lk_clip_blocks, "post_layernorm",
                                      "visual_projection");
}

lk_vision lk_vision_load(lk_loader *loader, const lk_config *config)
{
    lk_vision vision = {.framing = config->framing,
                        .patch = config->patch,
                        .side = config->framing.crop / config->patch};
    (config->family == LK_CLIP ? load_clip : load_dinov2)(&vision, loader, config);
    return vision;
}

void lk_vision_pack(lk_vision *vision, size_t n, lk_precision precision, lk_workspace *space)
{
    if (n == 0)
        lk_dense_pack(&vision->embedding, lk_delicate(precision), space);
    if (n == 0 && vision->encoder.projection.outputs)
        lk_dense_pack(&vision->encoder.projection, LK_F32, space);
    for (int layer = 0; layer < LK_DENSE_LAYERS; layer++)
        lk_dense_pack(&vision->encoder.blocks[n].dense[layer], precision, space);
}

void lk_vision_unpack(lk_vision *vision)
{
    lk_dense_unpack(&vision->embedding);
    lk_dense_unpack(&vision->encoder.projection);
    for (size_t n = 0; n < vision->encoder.tower.layers; n++)
        for (int layer = 0; layer < LK_DENSE_LAYERS; layer++)
            lk_dense_unpack(&vision->encoder.blocks[n].dense[layer]);
}

/* Where the middle `crop` of `resized` pixels lie among the `source` that they were made from. */
static void find_middle(int source, int64_t resized, int crop, double *start, double *end)
{
    int64_t margin = (resized - crop) / 2;
    *start = (double)(margin * source) / (double)resized;
    *end = (double)((margin + crop) * source) / (double)resized;
}

/* Resizes and crops in one step, so a long strip costs no more than a square. */
static const uint8_t *frame(const lk_framing *f, const lk_image *image, lk_desk *desk)
{
    lk_resampling job = {.source = image->pixels,
                         .source_width = image->width,
                         .source_height = image->height,
                         .source_stride = 3 * (size_t)image->width,
                         .target = lk_desk_take(desk, 3 * (size_t)f->crop * f->crop),
                         .width = f->crop,
                         .height = f->crop,
                         .stride = 3 * (size_t)f->crop,
                         .channels = 3,
                         .cubic = f->cubic};
    int64_t wanted = f->shorter, shorter = MIN(image->width, image->height);
    find_middle(image->width, wanted ? image->width * wanted / shorter : f->width, f->crop,
                &job.left, &job.right);
    find_middle(image->height, wanted ? image->height * wanted / shorter : f->height, f->crop,
                &job.top, &job.bottom);
    lk_resample()->resize(&job, lk_desk_take(desk, lk_resample()->scratch_size(&job)));
    return job.target;
}

/* A patch is its red, green and blue squares in turn. */
static lk_rows cut_patches(const lk_vision *vision, const uint8_t *pixels, lk_desk *desk)
{
    const lk_framing *f = &vision->framing;
    float levels[3][256];
    for (int c = 0; c < 3; c++)
        for (int level = 0; level < 256; level++)
            levels[c][level] = ((float)level / 255 - f->mean[c]) / f->deviation[c];

    size_t side = vision->side, patch = vision->patch, stride = 3 * (size_t)f->crop;
    lk_rows rows =
        lk_rows_new(desk, vision->embedding.precision, side * side, vision->embedding.inputs);
    float *row = lk_desk_take(desk, rows.width * sizeof *row);
    for (size_t n = 0; n < rows.count; n++) {
        const uint8_t *corner = pixels + n / side * patch * stride + n % side * patch * 3;
        float *next = row;
        for (size_t c = 0; c < 3; c++)
            for (size_t y = 0; y < patch; y++)
                for (size_t x = 0; x < patch; x++)
                    *next++ = levels[c][corner[y * stride + 3 * x + c]];
        lk_rows_set(&rows, n, row);
    }
    return rows;
}

void lk_vision_embed(const lk_vision *vision, const lk_image *image, lk_workspace *space,
                     float *out)
{
    const lk_tower *tower = &vision->encoder.tower;
    size_t width = tower->width;
    lk_desk_clear(space->lasting);
    lk_desk_clear(space->passing);
    lk_rows patches =
        cut_patches(vision, frame(&vision->framing, image, space->passing), space->passing);
    lk_outputs embedded = lk_dense_run(&vision->embedding, patches, space);
    float *tokens = lk_desk_take(space->lasting, vision->count * width * sizeof *tokens);
    for (size_t n = 0; n < vision->count; n++) {
        float *token = tokens + n * width;
        if (n < patches.count)
            lk_outputs_get(&embedded, n, token);
        else
            memset(token, 0, width * sizeof *token);
        lk_neural()->add(vision->starts + n * width, width, token);
        if (vision->first_norm.gain)
            lk_neural()->normalise(token, width, tower->epsilon, vision->first_norm, token);
    }
    lk_encode(&vision->encoder, tokens, vision->count, space, out);
}
