/* Weights are refused with a message, or every tensor in them can be read. */
#include "model/safetensors.h"
#include "sample.h"

#define TENSOR(name, type, shape, offsets) \
    "\"" name "\":{\"dtype\":\"" type "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

/* A header, a NUL and values. The header's length is filled in, or few inputs would get past it. */
static const sample samples[] = {
    SAMPLE("{" TENSOR("a", "F32", "2,1", "0,8") "," TENSOR("b", "F16", "", "8,10") "}\0abcdefghij"),
    SAMPLE("{\"__metadata__\":{}," TENSOR("a", "BF16", "3", "2,8") "}  \0abcdefgh"),
    SAMPLE("{" TENSOR("a", "I64", "1", "0,8") "," TENSOR("b", "F32", "0,4294967296",
                                                         "8,8") "}\0abcdefgh"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool can_read(const lk_tensor *tensor, size_t file_size)
{
    if (!tensor || tensor->type == LK_TENSOR_OTHER)
        return true;
    if (tensor->count > file_size)
        return false;
    g_autofree float *values = g_new(float, tensor->count);
    return lk_tensor_read(tensor, 0, tensor->count, values, nullptr);
}

static bool is_sound(const uint8_t *file, size_t size)
{
    g_autofree char *path = write_scratch(LK_WEIGHTS_FILE, file, size);
    lk_error error = {};
    g_autoptr(lk_weights) weights = lk_weights_open(scratch, &error);
    unlink(path);
    if (!weights)
        return error.status && *error.message;
    return can_read(lk_weights_find(weights, "a"), size) &&
           can_read(lk_weights_find(weights, "b"), size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t length = strnlen((const char *)data, size);
    size_t values = length + (length < size);
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_byte_array_append(file, (const uint8_t *)&length, sizeof length);
    g_byte_array_append(file, data, (guint)length);
    g_byte_array_append(file, data + values, (guint)(size - values));
    if (!is_sound(data, size) || !is_sound(file->data, file->len))
        abort();
    return 0;
}
