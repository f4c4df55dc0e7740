#include "pixels.h"

#include <string.h>

enum {
    STRIP = 16,      /* rows asked of libvips at a time */
    ROWS_HELD = 512, /* by its caches, for a file of tiles */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VipsRegion, g_object_unref)

static bool is_8_or_16_bit(const VipsImage *image)
{
    return image->BandFmt == VIPS_FORMAT_UCHAR || image->BandFmt == VIPS_FORMAT_USHORT;
}

/* Colours that a raster cannot hold: CIELAB, linear light. */
static bool is_exotic(const VipsImage *image)
{
    return image->Bands >= 3 &&
           (image->Type == VIPS_INTERPRETATION_LAB || image->Type == VIPS_INTERPRETATION_LABS ||
            image->Type == VIPS_INTERPRETATION_LABQ || image->Type == VIPS_INTERPRETATION_XYZ ||
            image->Type == VIPS_INTERPRETATION_scRGB);
}

/* Measurements have no fixed white, so their range is stretched, which takes two passes. */
static bool is_measurement(const VipsImage *image)
{
    return !is_exotic(image) && !is_8_or_16_bit(image);
}

uint64_t memory_to_read(VipsImage *image, int shrink)
{
    uint64_t rows = is_measurement(image) ? image->Ysize : MIN(image->Ysize, ROWS_HELD);
    return rows * VIPS_IMAGE_SIZEOF_LINE(image) +
           VIPS_IMAGE_N_PELS(image) * image->Bands / shrink / shrink;
}

/* A PNM file names its own white. */
static double white_of(VipsImage *image)
{
    double white = 0;
    if (vips_image_get_typeof(image, "ppm-max-value"))
        vips_image_get_double(image, "ppm-max-value", &white);
    return white > 0 ? white : image->BandFmt == VIPS_FORMAT_USHORT ? UINT16_MAX : UINT8_MAX;
}

static VipsImage *to_8_bit(VipsImage *image)
{
    VipsImage *out = nullptr;
    double white = white_of(image);
    if (is_exotic(image)) {
        vips_colourspace(image, &out, VIPS_INTERPRETATION_sRGB, nullptr);
    } else if (is_measurement(image)) {
        g_autoptr(VipsImage) whole = vips_image_copy_memory(image);
        if (whole)
            vips_scale(whole, &out, nullptr);
    } else if (white == UINT8_MAX || white == UINT16_MAX) {
        vips_cast_uchar(image, &out, "shift", TRUE, nullptr);
    } else {
        vips_linear1(image, &out, UINT8_MAX / white, 0.5, "uchar", TRUE, nullptr);
    }
    return out;
}

/* Sums run down the columns first, where neighbours in memory are independent. With alpha they
 * are 255 times too large. */
static void add_row(const uint8_t *restrict in, const VipsImage *image, const lk_layout *layout,
                    uint32_t *restrict sums)
{
    size_t length = (size_t)image->Xsize * image->Bands, bands = image->Bands;
    size_t colours = layout->colours;
    if (!layout->alpha) {
        for (size_t i = 0; i < length; i++)
            sums[i] += in[i];
        return;
    }
    for (size_t i = 0; i < length; i += bands) {
        uint32_t alpha = in[i + colours];
        for (size_t c = 0; c < colours; c++)
            sums[i + c] += in[i + c] * alpha;
        sums[i + colours] += UINT8_MAX * alpha;
    }
}

static uint8_t *average_row(const uint32_t *sums, int rows, const VipsImage *image,
                            const lk_layout *layout, uint8_t *out)
{
    int channels = lk_channels(layout);
    size_t bands = image->Bands;
    for (int left = 0; left < image->Xsize; left += layout->shrink) {
        int columns = MIN(layout->shrink, image->Xsize - left);
        uint64_t weight = (uint64_t)rows * columns * (layout->alpha ? UINT8_MAX : 1);
        for (int c = 0; c < channels; c++) {
            uint64_t sum = weight / 2;
            for (int x = left; x < left + columns; x++)
                sum += sums[x * bands + c];
            *out++ = (uint8_t)(sum / weight);
        }
    }
    return out;
}

static bool shrink_into(VipsImage *image, const lk_layout *layout, uint8_t *out)
{
    size_t length = (size_t)image->Xsize * image->Bands;
    g_autofree uint32_t *sums = g_new0(uint32_t, length);
    g_autoptr(VipsRegion) region = vips_region_new(image);
    bool as_is = layout->shrink == 1 && image->Bands == (int)layout->colours;
    for (int y = 0; y < image->Ysize; y++) {
        VipsRect strip = {0, y, image->Xsize, MIN(STRIP, image->Ysize - y)};
        if (y % STRIP == 0 && vips_region_prepare(region, &strip) != 0)
            return false;
        const uint8_t *row = VIPS_REGION_ADDR(region, 0, y);
        if (as_is) {
            out = mempcpy(out, row, length);
            continue;
        }
        add_row(row, image, layout, sums);
        int rows = y % layout->shrink + 1;
        if (rows == layout->shrink || y == image->Ysize - 1) {
            out = average_row(sums, rows, image, layout, out);
            memset(sums, 0, length * sizeof *sums);
        }
    }
    return true;
}

static GBytes *profile_of(VipsImage *image)
{
    const void *bytes;
    size_t size;
    if (is_exotic(image) || !vips_image_get_typeof(image, VIPS_META_ICC_NAME) ||
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &bytes, &size) != 0)
        return nullptr;
    return g_bytes_new(bytes, size);
}

bool read_pixels(VipsImage *image, int shrink, lk_raster *raster)
{
    g_autoptr(VipsImage) bytes = to_8_bit(image);
    if (!bytes)
        return false;
    lk_layout *layout = &raster->layout;
    bool inks = image->Type == VIPS_INTERPRETATION_CMYK && bytes->Bands >= LK_CMYK;
    layout->colours = inks ? LK_CMYK : bytes->Bands >= LK_RGB ? LK_RGB : LK_GREY;
    layout->alpha = bytes->Bands > (int)layout->colours;
    layout->original = (lk_size){bytes->Xsize, bytes->Ysize};
    lk_layout_shrink(layout, shrink);
    raster->profile = profile_of(image);
    raster->pixels = g_malloc_n(lk_area(layout->size), lk_channels(layout));
    return shrink_into(bytes, layout, raster->pixels);
}
