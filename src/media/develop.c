#include "media/develop.h"

#include <string.h>

enum {
    NEAR_WHITE = 224,
    WHITE = 255,
    MID_GREY = 128,
};

/* Takes the alpha channel out, and returns it. Profiles apply to colours at full strength. */
static uint8_t *split_alpha(lk_raster *raster)
{
    size_t count = lk_area(raster->layout.size), colours = raster->layout.colours;
    uint8_t *alpha = g_malloc(count), *out = raster->pixels;
    const uint8_t *in = raster->pixels;
    for (size_t i = 0; i < count; i++, in += colours + 1) {
        alpha[i] = in[colours];
        float gain = alpha[i] ? 255.0F / (float)alpha[i] : 0;
        for (size_t c = 0; c < colours; c++)
            *out++ = (uint8_t)((float)MIN(in[c], alpha[i]) * gain + 0.5F);
    }
    raster->layout.alpha = 0;
    return alpha;
}

/* White, as on a page, unless a quarter of what is drawn would vanish on it. */
static int choose_backdrop(const uint8_t *rgb, const uint8_t *alpha, size_t count)
{
    uint64_t drawn = 0, pale = 0;
    for (size_t i = 0; i < count; i++, rgb += 3) {
        drawn += alpha[i];
        if (rgb[0] >= NEAR_WHITE && rgb[1] >= NEAR_WHITE && rgb[2] >= NEAR_WHITE)
            pale += alpha[i];
    }
    return 4 * pale > drawn ? MID_GREY : WHITE;
}

static void flatten(uint8_t *rgb, const uint8_t *alpha, size_t count)
{
    int backdrop = choose_backdrop(rgb, alpha, count);
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++, rgb++)
            *rgb = (uint8_t)((*rgb * alpha[i] + backdrop * (255 - alpha[i]) + 127) / 255);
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

lk_image *lk_raster_to_image(lk_raster *raster)
{
    lk_size size = raster->layout.size;
    lk_image image = {size.width, size.height, g_steal_pointer(&raster->pixels)};
    return g_memdup2(&image, sizeof image);
}

lk_image *lk_develop(lk_raster *raster, int side, lk_profiles *profiles)
{
    const lk_layout *layout = &raster->layout;
    lk_raster_fit(raster, (lk_size){side, side});
    g_autofree uint8_t *alpha = layout->alpha ? split_alpha(raster) : NULL;
    lk_raster_to_srgb(raster, profiles);
    if (alpha)
        flatten(raster->pixels, alpha, lk_area(layout->size));
    if (layout->orientation >= 2 && layout->orientation <= 8)
        return turn_upright(raster->pixels, layout->size, layout->orientation);
    return lk_raster_to_image(raster);
}
