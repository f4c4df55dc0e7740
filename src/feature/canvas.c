/* Results are remembered by the function that made them. Buffers outlive the image, so that after
 * the first a thread describes images without allocating. */
#include "feature/canvas.h"

enum {
    ALIGNMENT = 64
};

typedef struct {
    void *data;
    size_t capacity;
} buffer;

typedef struct {
    buffer space;
    size_t size;
    uint64_t image_number; /* of the image it was made from */
} result;

struct lk_canvas {
    const lk_image *image;
    const void *body;
    uint64_t image_number; /* from 1 */
    GHashTable *results;   /* lk_derive_fn to result */
    GArray *scratch;       /* a buffer for each depth of nested derivation */
    unsigned depth;
    lk_desk *desk;
};

static void buffer_clear(void *space)
{
    g_aligned_free(((buffer *)space)->data);
}

static void *buffer_reserve(buffer *space, size_t size)
{
    if (size > space->capacity) {
        buffer_clear(space);
        *space = (buffer){g_aligned_alloc(1, size, ALIGNMENT), size};
    }
    return space->data;
}

static void result_free(void *made)
{
    buffer_clear(&((result *)made)->space);
    g_free(made);
}

lk_canvas *lk_canvas_new(void)
{
    lk_canvas *canvas = g_new0(lk_canvas, 1);
    canvas->results = g_hash_table_new_full(nullptr, nullptr, nullptr, result_free);
    canvas->scratch = g_array_new(FALSE, TRUE, sizeof(buffer));
    g_array_set_clear_func(canvas->scratch, buffer_clear);
    canvas->desk = lk_desk_new();
    return canvas;
}

void lk_canvas_free(lk_canvas *canvas)
{
    if (!canvas)
        return;
    g_hash_table_unref(canvas->results);
    g_array_unref(canvas->scratch);
    lk_desk_free(canvas->desk);
    g_free(canvas);
}

void lk_canvas_set_part(lk_canvas *canvas, const lk_part *part)
{
    canvas->image = part->image;
    canvas->body = part->body;
    canvas->image_number++;
    lk_desk_clear(canvas->desk);
}

void lk_canvas_set(lk_canvas *canvas, const lk_image *image)
{
    lk_canvas_set_part(canvas, &(lk_part){.image = image});
}

const void *lk_canvas_body(const lk_canvas *canvas)
{
    return canvas->body;
}

lk_desk *lk_canvas_desk(lk_canvas *canvas)
{
    return canvas->desk;
}

const lk_image *lk_canvas_image(const lk_canvas *canvas)
{
    return canvas->image;
}

void *lk_canvas_scratch(lk_canvas *canvas, size_t size)
{
    if (canvas->depth >= canvas->scratch->len)
        g_array_set_size(canvas->scratch, canvas->depth + 1);
    return buffer_reserve(&g_array_index(canvas->scratch, buffer, canvas->depth), size);
}

static lk_descriptor recall(lk_canvas *canvas, lk_derive_fn derive, size_t size)
{
    result *made = g_hash_table_lookup(canvas->results, derive);
    if (!made) {
        made = g_new0(result, 1);
        g_hash_table_insert(canvas->results, derive, made);
    }
    if (made->image_number != canvas->image_number) {
        canvas->depth++;
        made->size = derive(canvas, buffer_reserve(&made->space, size));
        canvas->depth--;
        made->image_number = canvas->image_number;
    }
    return (lk_descriptor){made->space.data, made->size};
}

const void *lk_canvas_derive(lk_canvas *canvas, lk_derive_fn derive, size_t size)
{
    return recall(canvas, derive, size).data;
}

lk_descriptor lk_describe(lk_canvas *canvas, const lk_method *method)
{
    return recall(canvas, method->describe, method->size);
}
