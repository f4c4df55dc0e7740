#include "model/loader.h"

#include "base/arena.h"

static const lk_tensor *find(const lk_loader *loader, const char *name, const char *suffix)
{
    g_autofree char *full = g_strconcat(loader->prefix, name, suffix, nullptr);
    return lk_weights_find(loader->weights, full);
}

bool lk_loader_has(const lk_loader *loader, const char *name, const char *suffix)
{
    return find(loader, name, suffix) != nullptr;
}

static const char *flaw_of(const lk_tensor *tensor, size_t rows, size_t width)
{
    if (!tensor)
        return "is missing";
    if (tensor->type == LK_TENSOR_OTHER)
        return "is not of type F32, F16 or BF16";
    bool fits =
        tensor->count && tensor->count % width == 0 && (!rows || tensor->count / width == rows);
    return fits ? nullptr : "has a shape that does not fit config.json";
}

const lk_tensor *lk_load_tensor(lk_loader *loader, const char *name, const char *suffix,
                                size_t *rows, size_t width)
{
    if (loader->failure.status)
        return nullptr;
    const lk_tensor *tensor = find(loader, name, suffix);
    const char *flaw = flaw_of(tensor, *rows, width);
    if (flaw) {
        lk_set_error(&loader->failure, LK_ERROR_INPUT, "the tensor %s%s%s %s", loader->prefix, name,
                     suffix, flaw);
        return nullptr;
    }
    *rows = tensor->count / width;
    return tensor;
}

float *lk_load_values(lk_loader *loader, const char *name, const char *suffix, size_t *rows,
                      size_t width)
{
    const lk_tensor *tensor = lk_load_tensor(loader, name, suffix, rows, width);
    if (!tensor)
        return nullptr;
    float *values = lk_arena_keep(loader->arena, g_new(float, tensor->count));
    return lk_tensor_read(tensor, 0, tensor->count, values, &loader->failure) ? values : nullptr;
}

float *lk_load_row(lk_loader *loader, const char *name, const char *suffix, size_t width)
{
    return lk_load_values(loader, name, suffix, &(size_t){1}, width);
}

lk_affinity lk_load_norm(lk_loader *loader, const char *name, size_t width)
{
    const float *gain = lk_load_row(loader, name, ".weight", width);
    return (lk_affinity){gain, lk_load_row(loader, name, ".bias", width)};
}
