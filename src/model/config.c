#include "model/config.h"

#include "model/parts.h"

enum {
    MOST_WIDTH = 8192,
    MOST_LAYERS = 256,
    MOST_SIDE = 2048,  /* in pixels */
    MOST_PATCHES = 64, /* a side */
};

/* Remembers a flaw, so that a run of settings can be read before asking. */
typedef struct {
    json_t *object;
    const char *file;
    lk_error *flaw;
} settings;

static json_t *given(settings s, const char *key)
{
    json_t *value = json_object_get(s.object, key);
    return json_is_null(value) ? nullptr : value;
}

static void refuse(settings s, const char *key)
{
    g_autofree char *shown = json_dumps(given(s, key), JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    if (!s.flaw->status)
        lk_set_error(s.flaw, LK_ERROR_INPUT, "%s: \"%s\": %.80s is not supported", s.file, key,
                     shown ? shown : "null");
}

static size_t count_of(settings s, const char *key, size_t usual, json_int_t most)
{
    json_int_t count = json_integer_value(given(s, key));
    if (count >= 1 && count <= most)
        return (size_t)count;
    if (given(s, key))
        refuse(s, key);
    return usual;
}

static bool flag_of(settings s, const char *key, bool usual)
{
    return given(s, key) ? json_is_true(given(s, key)) : usual;
}

static lk_swish activation_of(settings s, const char *usual)
{
    static const struct {
        const char *name;
        lk_swish curve;
    } known[] = {
        {"gelu", {1.59501576F, 7.40112921e-2F, -7.03033579e-4F}}, /* within 3e-5 of x Φ(x) */
        {"gelu_new", {1.59576912F, 7.13548163e-2F, 0}},
        {"gelu_pytorch_tanh", {1.59576912F, 7.13548163e-2F, 0}},
        {"quick_gelu", {1.702F, 0, 0}},
        {"silu", {1, 0, 0}},
    };
    const char *name = given(s, "hidden_act") ? json_string_value(given(s, "hidden_act")) : usual;
    for (size_t n = 0; n < G_N_ELEMENTS(known); n++)
        if (g_strcmp0(name, known[n].name) == 0)
            return known[n].curve;
    refuse(s, "hidden_act");
    return known->curve;
}

static lk_tower tower_of(settings s, size_t width, const char *activation, float epsilon)
{
    json_t *own_epsilon = given(s, "layer_norm_eps");
    lk_tower tower = {
        .width = count_of(s, "hidden_size", width, MOST_WIDTH),
        .layers = count_of(s, "num_hidden_layers", 12, MOST_LAYERS),
        .heads = count_of(s, "num_attention_heads", width / 64, MOST_WIDTH),
        .epsilon = own_epsilon ? (float)json_number_value(own_epsilon) : epsilon,
        .activation = activation_of(s, activation),
    };
    if (!(tower.epsilon > 0 && tower.epsilon < 1))
        refuse(s, "layer_norm_eps");
    if (tower.width % tower.heads)
        refuse(s, "num_attention_heads");
    return tower;
}

static void read_dinov2(settings s, lk_config *config)
{
    config->family = LK_DINOV2;
    config->vision = tower_of(s, 768, "gelu", 1e-6F);
    if ((config->vision.gated = flag_of(s, "use_swiglu_ffn", false)))
        config->vision.activation = activation_of((settings){}, "silu");
    config->patch = count_of(s, "patch_size", config->registers ? 16 : 14, MOST_SIDE);
    config->framing = (lk_framing){.shorter = 256,
                                   .crop = 224,
                                   .mean = {0.485F, 0.456F, 0.406F},
                                   .deviation = {0.229F, 0.224F, 0.225F}};
}

/* Older files have a second object, which takes precedence. */
static settings section(settings s, const char *key, const char *older_key)
{
    s.object = given(s, older_key) ? given(s, older_key) : given(s, key);
    return s;
}

static void read_clip(settings s, lk_config *config)
{
    settings vision = section(s, "vision_config", "vision_config_dict");
    config->family = LK_CLIP;
    config->vision = tower_of(vision, 768, "quick_gelu", 1e-5F);
    config->text =
        tower_of(section(s, "text_config", "text_config_dict"), 512, "quick_gelu", 1e-5F);
    config->text.causal = true;
    config->patch = count_of(vision, "patch_size", 32, MOST_SIDE);
    int side = (int)count_of(vision, "image_size", 224, MOST_SIDE);
    config->framing = (lk_framing){.shorter = side,
                                   .crop = side,
                                   .mean = {0.48145466F, 0.4578275F, 0.40821073F},
                                   .deviation = {0.26862954F, 0.26130258F, 0.27577711F}};
}

static void read_model(settings s, lk_config *config)
{
    const char *type = json_string_value(given(s, "model_type"));
    config->registers = g_strcmp0(type, "dinov2_with_registers") == 0;
    if (config->registers || g_strcmp0(type, "dinov2") == 0) {
        read_dinov2(s, config);
    } else if (g_strcmp0(type, "clip") == 0) {
        read_clip(s, config);
    } else {
        refuse(s, "model_type");
        g_strlcat(s.flaw->message, "; choose a DINOv2 or CLIP model", sizeof s.flaw->message);
    }
}

/* A size is one number for both sides, or an object that names them. */
static int side_of(settings s, const char *key, const char *side, int usual)
{
    if (!json_is_object(given(s, key)))
        return (int)count_of(s, key, usual, MOST_SIDE);
    s.object = given(s, key);
    return (int)count_of(s, side, 0, MOST_SIDE);
}

static void read_colours(settings s, const char *key, float out[3])
{
    double v[3];
    if (json_unpack(given(s, key), "[FFF!]", &v[0], &v[1], &v[2]) == 0)
        for (int c = 0; c < 3; c++)
            out[c] = (float)v[c];
    else if (given(s, key))
        refuse(s, key);
}

static void read_framing(settings s, lk_framing *f)
{
    f->shorter = side_of(s, "size", "shortest_edge", f->shorter);
    f->width = side_of(s, "size", "width", f->shorter);
    f->height = side_of(s, "size", "height", f->shorter);
    if (!flag_of(s, "do_center_crop", true)) {
        if (f->shorter || f->width != f->height)
            refuse(s, "do_center_crop");
        f->crop = f->width;
    } else {
        int crop = side_of(s, "crop_size", "width", f->crop);
        if (!crop || crop != side_of(s, "crop_size", "height", f->crop))
            refuse(s, "crop_size");
        f->crop = crop;
    }
    if (f->crop > (f->shorter ? f->shorter : MIN(f->width, f->height)))
        refuse(s, "size");
    if (!flag_of(s, "do_rescale", true))
        refuse(s, "do_rescale");
    f->cubic = count_of(s, "resample", 3, 3) != 2; /* Pillow's number for bilinear */
    read_colours(s, "image_mean", f->mean);
    read_colours(s, "image_std", f->deviation);
    for (int c = 0; c < 3 && !flag_of(s, "do_normalize", true); c++)
        f->mean[c] = 0, f->deviation[c] = 1;
}

const char *lk_framing_file(const char *folder)
{
    if (lk_folder_has(folder, LK_FRAMING_FILE))
        return LK_FRAMING_FILE;
    return lk_folder_has(folder, LK_PROCESSOR_FILE) ? LK_PROCESSOR_FILE : nullptr;
}

bool lk_config_read(const char *folder, lk_config *config, lk_error *error)
{
    g_autoptr(json_t) model = lk_read_json(folder, LK_CONFIG_FILE, error);
    g_autoptr(json_t) framing = nullptr;
    const char *file = lk_framing_file(folder);
    if (!model || (file && !(framing = lk_read_json(folder, file, error))))
        return false;
    lk_error flaw = {};
    *config = (lk_config){};
    read_model((settings){model, LK_CONFIG_FILE, &flaw}, config);
    json_t *nested = json_object_get(framing, "image_processor");
    read_framing((settings){nested ? nested : framing, file, &flaw}, &config->framing);
    if (flaw.status)
        return lk_fail_as(error, &flaw);
    size_t patches = config->framing.crop / config->patch;
    return (patches >= 1 && patches <= MOST_PATCHES) ||
           lk_fail(error, LK_ERROR_LIMIT, "it takes %zu patches a side, not 1 to %d", patches,
                   MOST_PATCHES);
}
