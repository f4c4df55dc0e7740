/* A file is the length of its header in eight little-endian bytes, the header, and the values. The
 * header is a JSON object of {"dtype", "shape", "data_offsets": [start, end]} by tensor name. */
#include "model/safetensors.h"

#include "kernel/neural.h"
#include "model/parts.h"

#include <stdckdint.h>
#include <unistd.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    MOST_HEADER = 16 << 20,
    MOST_SHARDS = 256,
    HALVES = 16384, /* read at a time */
};

struct lk_weights {
    GArray *files; /* descriptors */
    GHashTable *tensors;
};

static size_t value_size(lk_tensor_type type)
{
    return type == LK_TENSOR_F32 ? 4 : 2;
}

static lk_tensor_type type_named(const char *name)
{
    static const char *const names[] = {"F32", "F16", "BF16"};
    lk_tensor_type type = 0;
    while (type < LK_TENSOR_OTHER && strcmp(name, names[type]) != 0)
        type++;
    return type;
}

/* `tensor` comes with the offset at which the file's `room` bytes of values start. */
static bool place_tensor(json_t *entry, uint64_t room, lk_tensor *tensor, lk_error *error)
{
    const char *type;
    json_t *shape;
    json_int_t start, end;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &start, &end) != 0 ||
        !json_is_array(shape) || start < 0 || end < start)
        return lk_fail(error, LK_ERROR_INPUT, "its entry is malformed");
    if ((uint64_t)end > room)
        return lk_fail(error, LK_ERROR_INPUT, "it lies past the end, so the file is cut short");
    if ((tensor->type = type_named(type)) == LK_TENSOR_OTHER)
        return true;

    size_t bytes = value_size(tensor->type);
    bool fits = true;
    for (size_t n = 0; fits && n < json_array_size(shape); n++) {
        json_t *side = json_array_get(shape, n);
        fits = json_is_integer(side) && json_integer_value(side) >= 0 &&
               !ckd_mul(&bytes, bytes, json_integer_value(side));
    }
    if (!fits || bytes != (uint64_t)(end - start))
        return lk_fail(error, LK_ERROR_INPUT, "its shape does not match its size");
    tensor->count = bytes / value_size(tensor->type);
    tensor->offset += (uint64_t)start;
    return true;
}

/* Gives the offset of the values in `start`. */
static json_t *read_header(int fd, uint64_t size, uint64_t *start, lk_error *error)
{
    uint64_t length = UINT64_MAX;
    lk_read_at(fd, 0, &length, sizeof length);
    if (memcmp(&length, "version ", sizeof length) == 0) {
        lk_set_error(error, LK_ERROR_INPUT, "it is only a Git LFS pointer; run 'git lfs pull'");
        return nullptr;
    }
    *start = sizeof length + length;
    g_autofree char *text =
        length <= MOST_HEADER && *start <= size ? g_malloc(length + 1) : nullptr;
    g_autoptr(json_t) header = text && lk_read_at(fd, sizeof length, text, length)
                                   ? json_loadb(text, length, JSON_REJECT_DUPLICATES, nullptr)
                                   : nullptr;
    if (json_is_object(header))
        return g_steal_pointer(&header);
    lk_set_error(error, LK_ERROR_INPUT, "it has no safetensors header");
    return nullptr;
}

static bool add_file(lk_weights *weights, const char *folder, const char *file, lk_error *error)
{
    uint64_t size, start;
    int fd = lk_open_part(folder, file, &size, error);
    if (fd < 0)
        return false;
    g_array_append_val(weights->files, fd);
    g_autoptr(json_t) header = read_header(fd, size, &start, error);
    if (!header)
        return lk_fail_within(error, "%s is damaged", file);
    json_object_del(header, "__metadata__");
    for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at)) {
        const char *name = json_object_iter_key(at);
        lk_tensor tensor = {.fd = fd, .offset = start};
        if (!place_tensor(json_object_iter_value(at), size - start, &tensor, error)) {
            g_autofree char *shown = g_strescape(name, nullptr);
            return lk_fail_within(error, "%s is damaged: tensor %.200s", file, shown);
        }
        g_hash_table_insert(weights->tensors, g_strdup(name), g_memdup2(&tensor, sizeof tensor));
    }
    return true;
}

/* A shard's name also goes into a URL and makes a file, so it may lead nowhere else. */
static bool is_shard_name(const char *name)
{
    return name && g_str_has_suffix(name, ".safetensors") &&
           !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")];
}

static bool list_shards(const char *folder, GPtrArray *names, lk_error *error)
{
    g_autoptr(json_t) index = lk_read_json(folder, LK_SHARDS_FILE, error);
    if (!index)
        return false;
    json_t *map = json_object_get(index, "weight_map");
    for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at)) {
        const char *name = json_string_value(json_object_iter_value(at));
        if (!is_shard_name(name))
            return lk_fail(error, LK_ERROR_INPUT,
                           LK_SHARDS_FILE " names something that is no shard");
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr))
            g_ptr_array_add(names, g_strdup(name));
        if (names->len > MOST_SHARDS)
            return lk_fail(error, LK_ERROR_LIMIT, "it has over %d shards", MOST_SHARDS);
    }
    return true;
}

GStrv lk_weights_files(const char *folder, lk_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (lk_folder_has(folder, LK_WEIGHTS_FILE))
        g_ptr_array_add(names, g_strdup(LK_WEIGHTS_FILE));
    else if (lk_folder_has(folder, LK_SHARDS_FILE) && !list_shards(folder, names, error))
        return nullptr;
    if (!names->len) {
        lk_set_error(error, LK_ERROR_NOT_FOUND,
                     "it has no " LK_WEIGHTS_FILE ", the only format of weights that is read");
        return nullptr;
    }
    g_ptr_array_add(names, nullptr);
    return (GStrv)g_ptr_array_steal(names, nullptr);
}

lk_weights *lk_weights_open(const char *folder, lk_error *error)
{
    g_auto(GStrv) files = lk_weights_files(folder, error);
    if (!files)
        return nullptr;
    g_autoptr(lk_weights) weights = g_new(lk_weights, 1);
    weights->files = g_array_new(FALSE, FALSE, sizeof(int));
    weights->tensors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **file = files; *file; file++)
        if (!add_file(weights, folder, *file, error))
            return nullptr;
    return g_steal_pointer(&weights);
}

void lk_weights_close(lk_weights *weights)
{
    if (!weights)
        return;
    for (guint i = 0; i < weights->files->len; i++)
        close(g_array_index(weights->files, int, i));
    g_array_unref(weights->files);
    g_hash_table_unref(weights->tensors);
    g_free(weights);
}

const lk_tensor *lk_weights_find(const lk_weights *weights, const char *name)
{
    return g_hash_table_lookup(weights->tensors, name);
}

static bool read_values(const lk_tensor *tensor, size_t first, size_t count, void *out,
                        lk_error *error)
{
    size_t size = value_size(tensor->type);
    return lk_read_at(tensor->fd, tensor->offset + first * size, out, count * size) ||
           lk_fail_errno(error, "cannot read the weights");
}

bool lk_tensor_read(const lk_tensor *tensor, size_t first, size_t count, float *out,
                    lk_error *error)
{
    if (tensor->type == LK_TENSOR_F32)
        return read_values(tensor, first, count, out, error);
    uint16_t halves[HALVES];
    for (size_t done = 0; done < count; done += HALVES) {
        size_t part = MIN(count - done, HALVES);
        if (!read_values(tensor, first + done, part, halves, error))
            return false;
        (tensor->type == LK_TENSOR_F16 ? lk_neural()->widen_half : lk_neural()->widen)(halves, part,
                                                                                       out + done);
    }
    return true;
}
