/* lk_render: any picture that can be a clue, as a JPEG. */
#include "base/arena.h"
#include "media/preview.h"
#include "search/drawing.h"
#include "store/index.h"
#include "store/items.h"
#include "store/originals.h"

#include <math.h>

enum {
    LARGEST_SIDE = 4096,
    QUALITY = 90,
};

/* Takes `bytes` over, which may be NULL. */
static lk_jpeg *wrap(GBytes *bytes, lk_size original)
{
    if (!bytes)
        return nullptr;
    lk_jpeg *jpeg = lk_arena_new(sizeof *jpeg);
    jpeg->bytes = lk_arena_keep(jpeg, g_bytes_unref_to_data(bytes, &jpeg->size));
    jpeg->width = original.width;
    jpeg->height = original.height;
    return jpeg;
}

static lk_jpeg *encode(const lk_image *image, lk_size original, bool regions, lk_error *error)
{
    g_autoptr(lk_image) drawing = regions ? lk_regions_drawn(image, nullptr) : nullptr;
    return wrap(lk_jpeg_encode(drawing ? drawing : image, QUALITY, error), original);
}

static lk_jpeg *from_preview(lk_index *index, int64_t item, lk_render_options options,
                             lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    lk_size size;
    g_autoptr(GBytes) stored =
        db ? lk_item_preview(db, item, options.seconds ? *options.seconds : NAN, &size) : nullptr;
    if (!stored) {
        if (db)
            lk_fail_no_item(db, item, error);
        return nullptr;
    }
    if (options.side == LK_WORKING_SIDE && !options.regions)
        return wrap(g_steal_pointer(&stored), size);
    g_autoptr(lk_image) image =
        lk_preview_decode(g_bytes_get_data(stored, nullptr), g_bytes_get_size(stored), options.side,
                          options.side, error);
    return image ? encode(image, size, options.regions, error) : nullptr;
}

static bool load(lk_index *index, const lk_clue *clue, lk_reader *reader, lk_error *error)
{
    lk_content content;
    if (!clue->item)
        return lk_reader_load_clue(reader, clue, &content, error);
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    return db && lk_original_load(db, clue->item, reader, &content, error);
}

static bool is_still(lk_index *index, int64_t item)
{
    g_autoptr(lk_db) db = lk_index_follow(index, nullptr);
    return db && lk_item_kind(db, item) == LK_KIND_IMAGE;
}

static lk_jpeg *from_file(lk_reader *reader, lk_render_options options, lk_error *error)
{
    lk_picture still;
    if (lk_reader_kind(reader)->kind == LK_KIND_IMAGE)
        return lk_reader_decode_within(reader, options.side, &still, error)
                   ? encode(still.image, (lk_size){still.width, still.height}, options.regions,
                            error)
                   : nullptr;
    g_auto(lk_facts) facts = {};
    return lk_reader_read(reader, nullptr, &facts, error)
               ? encode(facts.preview, (lk_size){facts.width, facts.height}, options.regions, error)
               : nullptr;
}

lk_jpeg *lk_render(lk_index *index, const lk_clue *picture, const lk_render_options *options,
                   lk_error *error)
{
    lk_render_options given = options ? *options : (lk_render_options){};
    if (!given.side || given.regions)
        given.side = LK_WORKING_SIDE;
    if (given.side < 1 || given.side > LARGEST_SIDE) {
        lk_set_error(error, LK_ERROR_USAGE, "a side has from 1 to %d pixels", LARGEST_SIDE);
        return nullptr;
    }
    if (picture->item && (given.side <= LK_WORKING_SIDE || !is_still(index, picture->item)))
        return from_preview(index, picture->item, given, error);

    lk_reader *reader = lk_index_take_reader(index);
    lk_jpeg *jpeg = load(index, picture, reader, error) ? from_file(reader, given, error) : nullptr;
    if (!jpeg)
        lk_prefix_error(error, "cannot read the picture");
    lk_index_give_reader(index, reader);
    return jpeg;
}

void lk_jpeg_free(lk_jpeg *jpeg)
{
    lk_arena_free(jpeg);
}
