#include "media/crop.h"

#include "base/error.h"

bool lk_box_clip(lk_box *box, lk_size whole, lk_error *error)
{
    int left = MAX(box->x, 0), top = MAX(box->y, 0);
    int64_t right = MIN((int64_t)box->x + box->width, whole.width);
    int64_t bottom = MIN((int64_t)box->y + box->height, whole.height);
    if (right <= left || bottom <= top)
        return lk_fail(error, LK_ERROR_USAGE,
                       "the box %d,%d,%d,%d holds none of its %dx%d pixels; give X,Y,WIDTH,HEIGHT "
                       "from the top left corner",
                       box->x, box->y, box->width, box->height, whole.width, whole.height);
    *box = (lk_box){left, top, (int)right - left, (int)bottom - top};
    return true;
}

static int scaled(int64_t place, int from, int to)
{
    return (int)((place * to + from / 2) / from);
}

lk_image *lk_crop(const lk_image *image, lk_size whole, lk_box box, int side)
{
    int left = MIN(scaled(box.x, whole.width, image->width), image->width - 1);
    int top = MIN(scaled(box.y, whole.height, image->height), image->height - 1);
    lk_size part = {MAX(scaled(box.x + box.width, whole.width, image->width) - left, 1),
                    MAX(scaled(box.y + box.height, whole.height, image->height) - top, 1)};
    lk_size size = lk_size_within(part, (lk_size){side, side});
    lk_image *crop = lk_image_new(size.width, size.height);
    lk_resize(&(lk_resampling){
        .source = image->pixels + 3 * ((size_t)top * image->width + left),
        .source_width = part.width,
        .source_height = part.height,
        .source_stride = (size_t)3 * image->width,
        .target = crop->pixels,
        .width = size.width,
        .height = size.height,
        .stride = (size_t)3 * size.width,
        .channels = 3,
    });
    return crop;
}
