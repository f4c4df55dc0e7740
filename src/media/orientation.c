#include "media/orientation.h"

#include <libexif/exif-data.h>
#include <string.h>

/* libexif insists on the label, and looks no further than a JPEG segment can reach. */
static ExifData *parse_exif(const uint8_t *bytes, size_t size)
{
    static const uint8_t label[] = {'E', 'x', 'i', 'f', 0, 0};
    g_autoptr(GByteArray) block = g_byte_array_new();
    if (size < sizeof label || memcmp(bytes, label, sizeof label) != 0)
        g_byte_array_append(block, label, sizeof label);
    g_byte_array_append(block, bytes, MIN(size, UINT16_MAX));
    ExifData *exif = exif_data_new();
    exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif, block->data, block->len);
    return exif;
}

int lk_exif_orientation(const uint8_t *bytes, size_t size)
{
    ExifData *exif = parse_exif(bytes, size);
    const ExifEntry *tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(exif);
    int orientation = 0;
    if (tag && tag->format == EXIF_FORMAT_SHORT && tag->size >= 2)
        orientation = exif_get_short(tag->data, order);
    else if (tag && tag->format == EXIF_FORMAT_LONG && tag->size >= 4)
        orientation = (int)exif_get_long(tag->data, order);
    exif_data_unref(exif);
    return orientation;
}

static bool is_sideways(int orientation)
{
    return orientation >= 5 && orientation <= 8;
}

lk_size lk_size_upright(lk_size size, int orientation)
{
    return is_sideways(orientation) ? (lk_size){size.height, size.width} : size;
}

/* Each orientation is a corner of the stored pixels to start from, and an axis to follow first. */
static lk_image *turn_upright(const uint8_t *rgb, lk_size stored, int orientation)
{
    ptrdiff_t across = 3, down = 3 * (ptrdiff_t)stored.width;
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
        rgb += (stored.width - 1) * across;
        across = -across;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        rgb += (stored.height - 1) * down;
        down = -down;
    }
    ptrdiff_t x_step = is_sideways(orientation) ? down : across;
    ptrdiff_t y_step = is_sideways(orientation) ? across : down;

    lk_size size = lk_size_upright(stored, orientation);
    lk_image *image = lk_image_new(size.width, size.height);
    uint8_t *out = image->pixels;
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++, out += 3)
            memcpy(out, rgb + y * y_step + x * x_step, 3);
    return image;
}

lk_image *lk_raster_upright(lk_raster *raster)
{
    const lk_layout *layout = &raster->layout;
    g_autofree uint8_t *rgb = g_steal_pointer(&raster->pixels);
    if (layout->orientation >= 2 && layout->orientation <= 8)
        return turn_upright(rgb, layout->size, layout->orientation);
    lk_image image = {layout->size.width, layout->size.height, g_steal_pointer(&rgb)};
    return g_memdup2(&image, sizeof image);
}
