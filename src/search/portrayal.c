/* An example in many parts is represented by a few, evenly spaced from its first. Their number is
 * not known beforehand, so whenever too many are held, every other one goes and the stride doubles.
 */
#include "search/portrayal.h"

#include "media/crop.h"
#include "media/preview.h"
#include "store/items.h"

#include <math.h>

enum {
    MOST_PARTS = 8
};

/* The making of one term's descriptors. */
typedef struct {
    lk_corpus *corpus;
    const lk_method *method; /* NULL if the catalogue has them */
    GArray *held;            /* the example's */
    size_t seen, stride;
} selection;

typedef struct {
    selection *selections;
    size_t count;
    lk_canvas *canvas;
    lk_example_file *example;
} sitting;

static void clear_descriptor(void *descriptor)
{
    g_free((void *)((lk_descriptor *)descriptor)->data);
}

static selection start(lk_corpus *corpus, lk_example_file *example)
{
    GArray *held = g_array_new(FALSE, FALSE, sizeof(lk_descriptor));
    g_array_set_clear_func(held, clear_descriptor);
    g_ptr_array_add(example->descriptors, held);
    return (selection){.corpus = corpus, .held = held, .stride = 1};
}

static void offer(selection *s, lk_descriptor descriptor)
{
    if (!descriptor.size || s->seen++ % s->stride)
        return;
    if (s->held->len == MOST_PARTS) {
        for (guint n = 1; n < s->held->len; n++)
            g_array_remove_index(s->held, n);
        s->stride *= 2;
    }
    void *copy = g_memdup2(descriptor.data, descriptor.size);
    lk_corpus_rescale(s->corpus, copy);
    g_array_append_vals(s->held, &(lk_descriptor){copy, descriptor.size}, 1);
}

void lk_portray_as(const lk_plan *plan, lk_descriptor descriptor, lk_example_file *example)
{
    selection s = start(plan->terms->corpus, example);
    offer(&s, descriptor);
}

static bool select_stored(selection *s, lk_example_file *example)
{
    lk_view *view = s->corpus->view;
    LK_HOLD(view);
    g_autoptr(lk_cursor) row = lk_descriptors_of(view->db, s->corpus->method, example->item);
    bool found = false;
    for (lk_stored_descriptor stored; lk_descriptor_next(view->db, s->corpus->method, row, &stored);
         found = true) {
        example->seconds = found ? example->seconds : stored.key.seconds;
        offer(s, stored.descriptor);
    }
    return found;
}

static bool select_embedding(selection *s, const lk_image *image, lk_error *error)
{
    lk_model *model = lk_view_model(s->corpus->view, s->corpus->method, true, error);
    g_autofree float *embedding = g_malloc(s->corpus->method->size);
    if (!model || !lk_model_embed_image(model, image, embedding, error))
        return false;
    offer(s, (lk_descriptor){embedding, s->corpus->method->size});
    return true;
}

/* Notes the example's kind, and fails unless the method describes it. */
static bool suits(const lk_stored_method *method, int kind, lk_example_file *example,
                  lk_error *error)
{
    const lk_kind_info *info = lk_kind_of(kind);
    example->medium = info->medium;
    return (int)info->medium == method->kind ||
           lk_fail(error, LK_ERROR_USAGE, "it is %s, which %s does not describe", info->noun,
                   method->name);
}

static bool take(void *context, const lk_part *part, lk_error *error)
{
    const sitting *t = context;
    if (part->image && !t->example->image)
        t->example->image = lk_image_copy(part->image);
    lk_canvas_set_part(t->canvas, part);
    for (selection *s = t->selections; s < t->selections + t->count; s++) {
        if (!s->method)
            continue;
        if (!suits(s->corpus->method, part->kind, t->example, error))
            return false;
        if (s->method->traits & LK_VECTOR && s->seen % s->stride)
            s->seen++; /* it would not be empty, and is not due */
        else if (!s->method->learned)
            offer(s, lk_describe(t->canvas, s->method));
        else if (!select_embedding(s, part->image, error))
            return false;
    }
    return true;
}

static bool sit_whole(sitting *t, lk_reader *reader, unsigned threads, lk_error *error)
{
    g_auto(lk_facts) facts = {};
    if (!lk_reader_read(reader, &(lk_sink){.take = take, .context = t, .threads = threads}, &facts,
                        error))
        return false;
    t->example->size = (lk_size){facts.width, facts.height};
    t->example->frame = (lk_box){0, 0, facts.width, facts.height};
    return true;
}

/* A file that is away has only its preview to be cut from. */
static bool cut_from_preview(lk_view *view, lk_example_file *example, lk_error *error)
{
    LK_HOLD(view);
    g_autoptr(GBytes) jpeg = lk_item_preview(view->db, example->item, NAN, &example->size);
    if (!jpeg || lk_item_kind(view->db, example->item) != LK_KIND_IMAGE)
        return lk_fail(error, LK_ERROR_USAGE, "only a picture can have a box");
    g_autoptr(lk_image) whole =
        lk_preview_decode(g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg), LK_WORKING_SIDE,
                          LK_WORKING_SIDE, error);
    if (whole && lk_box_clip(&example->frame, example->size, error))
        example->image = lk_crop(whole, example->size, example->frame, LK_WORKING_SIDE);
    return example->image;
}

static bool cut_from_file(lk_reader *reader, lk_example_file *example, lk_error *error)
{
    lk_picture picture;
    if (!lk_reader_decode_part(reader, &example->frame, &picture, error))
        return false;
    example->image = lk_image_copy(picture.image);
    example->size = (lk_size){picture.width, picture.height};
    return true;
}

static bool sit_for_box(sitting *t, lk_view *view, lk_reader *reader, lk_box box, lk_error *error)
{
    lk_example_file *example = t->example;
    example->frame = box;
    return (example->inode ? cut_from_file(reader, example, error)
                           : cut_from_preview(view, example, error)) &&
           take(t, &(lk_part){.kind = LK_KIND_IMAGE, .image = example->image}, error);
}

/* Before decoding: the example's kind if that is sure, or else 0. */
static int kind_of(lk_view *view, const lk_bench *bench, const lk_example_file *example)
{
    LK_HOLD(view);
    if (example->item)
        return lk_item_kind(view->db, example->item);
    const lk_kind_info *sniffed = lk_reader_kind(bench->reader);
    return sniffed->instead ? 0 : (int)sniffed->kind;
}

static bool prepare(selection *s, const lk_bench *bench, const lk_box *box,
                    lk_example_file *example, lk_error *error)
{
    const lk_stored_method *stored = s->corpus->method;
    int kind = kind_of(s->corpus->view, bench, example);
    if (kind && kind != LK_KIND_ROW && stored->kind != LK_KIND_ROW &&
        !suits(stored, kind, example, error))
        return false;
    s->method = lk_method_find(stored->name, nullptr);
    return (s->method && stored->kind != LK_KIND_ROW && (example->inode || box)) ||
           lk_fail(error, LK_ERROR_NOT_FOUND, "the index has no %s descriptor of %s", stored->name,
                   box ? "a part of it" : "it");
}

bool lk_portray(const lk_plan *plan, lk_bench *bench, const lk_box *box, lk_example_file *example,
                lk_error *error)
{
    g_autofree selection *selections = g_new(selection, plan->count);
    sitting t = {selections, plan->count, bench->canvas, example};
    bool complete = true;
    for (selection *s = selections; s < selections + plan->count; s++) {
        *s = start(plan->terms[s - selections].corpus, example);
        if ((box || !select_stored(s, example)) && !prepare(s, bench, box, example, error))
            return false;
        complete &= !s->method;
    }
    if (!complete && !(box ? sit_for_box(&t, plan->view, bench->reader, *box, error)
                           : sit_whole(&t, bench->reader, plan->view->threads, error)))
        return false;
    for (const selection *s = selections; s < selections + plan->count; s++)
        if (!s->held->len)
            return lk_fail(error, LK_ERROR_INPUT, "%s finds nothing in it to describe",
                           s->corpus->method->name);
    return true;
}
