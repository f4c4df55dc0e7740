#include "media/srgb.h"

#include <lcms2.h>
#include <stdlib.h>

enum {
    KEPT = 16,
};

typedef struct {
    GBytes *profile;
    lk_colour_model colours;
    cmsHTRANSFORM transform; /* NULL if the profile is of no use or changes nothing */
} entry;

struct lk_profiles {
    entry entries[KEPT];
    unsigned made;
};

lk_profiles *lk_profiles_new(void)
{
    return g_new0(lk_profiles, 1);
}

static void clear_entry(entry *e)
{
    g_clear_pointer(&e->profile, g_bytes_unref);
    g_clear_pointer(&e->transform, cmsDeleteTransform);
}

void lk_profiles_free(lk_profiles *profiles)
{
    for (int i = 0; i < KEPT; i++)
        clear_entry(&profiles->entries[i]);
    g_free(profiles);
}

/* Most embedded profiles are one of the many editions of sRGB. */
static bool changes_nothing(cmsHTRANSFORM transform)
{
    static const uint8_t levels[] = {0, 12, 40, 90, 160, 255};
    const size_t n = sizeof levels;
    for (size_t i = 0; i < n * n * n; i++) {
        uint8_t in[3] = {levels[i % n], levels[i / n % n], levels[i / n / n]}, out[3];
        cmsDoTransform(transform, in, out, 1);
        for (int c = 0; c < 3; c++)
            if (abs(in[c] - out[c]) > 2)
                return false;
    }
    return true;
}

static cmsHTRANSFORM make_transform(GBytes *profile, lk_colour_model colours)
{
    static const cmsUInt32Number types[] = {
        [LK_GREY] = TYPE_GRAY_8, [LK_RGB] = TYPE_RGB_8, [LK_CMYK] = TYPE_CMYK_8};
    cmsHPROFILE from = cmsOpenProfileFromMem(g_bytes_get_data(profile, nullptr),
                                             (cmsUInt32Number)g_bytes_get_size(profile));
    if (!from)
        return nullptr;
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, types[colours], to, TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC,
                           cmsFLAGS_BLACKPOINTCOMPENSATION);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    if (transform && colours == LK_RGB && changes_nothing(transform))
        g_clear_pointer(&transform, cmsDeleteTransform);
    return transform;
}

static cmsHTRANSFORM find_transform(lk_profiles *profiles, GBytes *profile, lk_colour_model colours)
{
    for (entry *e = profiles->entries; e < profiles->entries + KEPT; e++)
        if (e->colours == colours && g_bytes_equal(e->profile, profile))
            return e->transform;
    entry *oldest = &profiles->entries[profiles->made++ % KEPT];
    clear_entry(oldest);
    *oldest = (entry){g_bytes_ref(profile), colours, make_transform(profile, colours)};
    return oldest->transform;
}

static void grey_to_rgb(const uint8_t *restrict grey, size_t count, uint8_t *restrict rgb)
{
    for (size_t i = 0; i < count; i++)
        rgb[3 * i] = rgb[3 * i + 1] = rgb[3 * i + 2] = grey[i];
}

/* With no profile, inks are taken as perfect filters. */
static void cmyk_to_rgb(const uint8_t *restrict inks, size_t count, uint8_t *restrict rgb)
{
    for (size_t i = 0; i < count; i++, inks += 4)
        for (int c = 0; c < 3; c++)
            *rgb++ = (uint8_t)(((255 - inks[c]) * (255 - inks[3]) + 127) / 255);
}

void lk_raster_to_srgb(lk_raster *raster, lk_profiles *profiles)
{
    lk_colour_model colours = raster->layout.colours;
    g_autoptr(GBytes) profile = g_steal_pointer(&raster->profile);
    cmsHTRANSFORM transform = profile ? find_transform(profiles, profile, colours) : nullptr;
    if (!transform && colours == LK_RGB)
        return;

    size_t count = lk_area(raster->layout.size);
    g_autofree uint8_t *source = raster->pixels;
    raster->pixels = g_malloc_n(count, 3);
    raster->layout.colours = LK_RGB;
    if (transform)
        cmsDoTransform(transform, source, raster->pixels, (cmsUInt32Number)count);
    else if (colours == LK_GREY)
        grey_to_rgb(source, count, raster->pixels);
    else
        cmyk_to_rgb(source, count, raster->pixels);
}
