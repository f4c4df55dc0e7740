/* A model's settings are refused with a message, or describe a model that can be laid out. */
#include "model/config.h"
#include "sample.h"

/* One object serves as both files. */
static const sample samples[] = {
    SAMPLE("{\"model_type\":\"dinov2\",\"hidden_size\":32,\"num_attention_heads\":2,"
           "\"patch_size\":14,\"size\":{\"shortest_edge\":256},\"crop_size\":{\"width\":224,"
           "\"height\":224},\"image_std\":[0.2,0.2,0.2],\"layer_norm_eps\":1e-6}"),
    SAMPLE(
        "{\"model_type\":\"clip\",\"vision_config\":{\"image_size\":64,\"hidden_act\":\"gelu\"},"
        "\"text_config_dict\":{\"hidden_size\":64},\"image_processor\":{\"do_center_crop\":false,"
        "\"size\":{\"width\":96,\"height\":96},\"resample\":2}}"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool is_sound(const lk_config *config)
{
    const lk_framing *f = &config->framing;
    return config->vision.width % config->vision.heads == 0 && (size_t)f->crop >= config->patch &&
           f->crop <= (f->shorter ? f->shorter : MIN(f->width, f->height));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *model = write_scratch(LK_CONFIG_FILE, data, size);
    g_autofree char *framing = write_scratch(LK_FRAMING_FILE, data, size);
    lk_error error = {};
    lk_config config;
    bool read = lk_config_read(scratch, &config, &error);
    unlink(model);
    unlink(framing);
    if (read ? !is_sound(&config) : !*error.message)
        abort();
    return 0;
}
