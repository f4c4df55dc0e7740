#include "model/model.h"

#include "base/arena.h"
#include "base/image.h"
#include "base/lock.h"
#include "base/pool.h"
#include "model/language.h"
#include "model/vision.h"

constexpr double CLOSE_ENOUGH = 0.995; /* as a cosine */

struct lk_model {
    char *folder;
    lk_family family;
    lk_weights *weights;
    lk_vision vision;
    lk_language language;
    GAsyncQueue *idle; /* workspaces */

    GMutex lock; /* guards what follows */
    lk_tokenizer *tokenizer;
    lk_error failure; /* of a packing */
};

const lk_choice *lk_precision_at(size_t n)
{
    static const lk_choice precisions[] = {
        [LK_F32] = {"f32", "floats, as the model was trained"},
        [LK_BF16] = {"bf16", "16-bit floats"},
        [LK_INT8] = {"int8", "bytes; the fastest"},
    };
    return n < G_N_ELEMENTS(precisions) ? &precisions[n] : nullptr;
}

lk_model *lk_model_open(const char *folder, lk_error *error)
{
    lk_config config;
    g_autoptr(lk_weights) weights =
        lk_config_read(folder, &config, error) ? lk_weights_open(folder, error) : nullptr;
    if (!weights || !lk_matmul_start(error))
        return nullptr;
    g_autoptr(lk_model) model = lk_arena_new(sizeof *model);
    model->folder = lk_arena_copy(model, folder);
    model->family = config.family;
    model->weights = g_steal_pointer(&weights);
    model->idle = g_async_queue_new_full((GDestroyNotify)lk_workspace_free);
    g_mutex_init(&model->lock);

    lk_loader loader = {.weights = model->weights, .arena = model};
    model->vision = lk_vision_load(&loader, &config);
    if (config.family == LK_CLIP) {
        model->language = lk_language_load(&loader, &config);
        if (!loader.failure.status &&
            lk_encoder_dimensions(&model->language.encoder) != lk_model_dimensions(model))
            lk_set_error(&loader.failure, LK_ERROR_INPUT, "its two projections differ in size");
    }
    return !loader.failure.status || lk_fail_as(error, &loader.failure) ? g_steal_pointer(&model)
                                                                        : nullptr;
}

void lk_model_free(lk_model *model)
{
    if (!model)
        return;
    lk_vision_unpack(&model->vision);
    lk_tokenizer_free(model->tokenizer);
    lk_weights_close(model->weights);
    g_async_queue_unref(model->idle);
    g_mutex_clear(&model->lock);
    lk_arena_free(model);
}

lk_family lk_model_family(const lk_model *model)
{
    return model->family;
}

size_t lk_model_dimensions(const lk_model *model)
{
    return lk_encoder_dimensions(&model->vision.encoder);
}

static lk_workspace *borrow_space(lk_model *model)
{
    lk_workspace *space = g_async_queue_try_pop(model->idle);
    return space ? space : lk_workspace_new();
}

/* False if the work done in it has failed. */
static bool return_space(lk_model *model, lk_workspace *space, lk_error *error)
{
    bool ok = lk_workspace_ok(space, error);
    if (ok)
        g_async_queue_push(model->idle, space);
    else
        lk_workspace_free(space);
    return ok;
}

bool lk_model_embed_image(lk_model *model, const lk_image *image, float *out, lk_error *error)
{
    lk_workspace *space = borrow_space(model);
    lk_vision_embed(&model->vision, image, space, out);
    return return_space(model, space, error);
}

static const lk_tokenizer *tokenizer_of(lk_model *model, lk_error *error)
{
    LK_LOCK(&model->lock);
    if (!model->tokenizer)
        model->tokenizer = lk_tokenizer_open(model->folder, model->language.vocabulary, error);
    return model->tokenizer;
}

bool lk_model_embed_text(lk_model *model, const char *text, float *out, lk_error *error)
{
    const lk_tokenizer *tokenizer = tokenizer_of(model, error);
    if (!tokenizer)
        return false;
    lk_workspace *space = borrow_space(model);
    lk_language_embed(&model->language, tokenizer, text, space, out);
    return return_space(model, space, error);
}

typedef struct {
    lk_model *model;
    lk_precision precision;
} packing;

static bool pack_part(size_t n, [[maybe_unused]] unsigned worker, void *context)
{
    const packing *job = context;
    lk_workspace *space = borrow_space(job->model);
    lk_vision_pack(&job->model->vision, n, job->precision, space);
    LK_LOCK(&job->model->lock);
    return return_space(job->model, space, &job->model->failure);
}

static lk_precision favoured(lk_precision most)
{
    while (!lk_matmul_favours(most))
        most--;
    return most;
}

bool lk_model_pack(lk_model *model, lk_precision most, unsigned threads, lk_error *error)
{
    packing job = {model, favoured(most)};
    return lk_parallel(threads, model->vision.encoder.tower.layers, pack_part, &job) ||
           lk_fail_as(error, &model->failure);
}

/* Smooth shading, sharp edges and fine texture, as photographs have. */
static lk_image *draw_test_card(void)
{
    const int side = 256;
    lk_image *card = lk_image_new(side, side);
    uint8_t *next = card->pixels;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            int square = (x - 100) * (x - 100) + (y - 110) * (y - 110), grain = x * y * 7 % 23;
            int sky[] = {90 + y / 2, 140 + y / 3, 230},
                ball[] = {240 - square / 40, 70, 40 + x / 4};
            int ground[] = {60 + x / 32 % 2 * 50 + grain, 110 + grain, 50};
            for (int c = 0; c < 3; c++)
                *next++ = (uint8_t)(square < 60 * 60 ? ball : y < 150 + x / 8 ? sky : ground)[c];
        }
    return card;
}

static double cosine(const float *a, const float *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

bool lk_model_try(lk_model *model, lk_precision *most, unsigned threads, lk_error *error)
{
    size_t dimensions = lk_model_dimensions(model);
    g_autoptr(lk_image) card = draw_test_card();
    g_autofree float *exact = g_new(float, dimensions), *quick = g_new(float, dimensions);
    if ((model->family == LK_CLIP && !lk_model_embed_text(model, "", exact, error)) ||
        !lk_model_embed_image(model, card, exact, error))
        return false;
    for (; (*most = favoured(*most)) != LK_F32; --*most) {
        if (!lk_model_pack(model, *most, threads, error) ||
            !lk_model_embed_image(model, card, quick, error))
            return false;
        if (cosine(exact, quick, dimensions) >= CLOSE_ENOUGH)
            return true;
    }
    return lk_model_pack(model, LK_F32, threads, error);
}
