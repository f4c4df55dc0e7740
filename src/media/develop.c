#include "media/develop.h"

#include "media/orientation.h"

enum {
    NEAR_WHITE = 224,
    WHITE = 255,
    MID_GREY = 128,
};

/* Takes the alpha channel out, and returns it. Profiles apply to colours at full strength. */
static uint8_t *split_alpha(lk_raster *raster, size_t count)
{
    size_t colours = raster->layout.colours;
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

static lk_image *show_alpha(const uint8_t *alpha, size_t count, lk_layout layout)
{
    g_auto(lk_raster) grey = {.layout = layout, .pixels = g_malloc(3 * count)};
    for (size_t i = 0; i < count; i++)
        memset(grey.pixels + 3 * i, alpha[i], 3);
    return lk_raster_upright(&grey);
}

lk_image *lk_develop(lk_raster *raster, int side, lk_profiles *profiles, lk_image **opacity)
{
    lk_raster_fit(raster, (lk_size){side, side});
    size_t count = lk_area(raster->layout.size);
    g_autofree uint8_t *alpha = raster->layout.alpha ? split_alpha(raster, count) : nullptr;
    lk_raster_to_srgb(raster, profiles);
    if (alpha) {
        flatten(raster->pixels, alpha, count);
        *opacity = show_alpha(alpha, count, raster->layout);
    }
    return lk_raster_upright(raster);
}
