#include "media/png_file.h"

#include "base/library.h"
#include "base/outfile.h"
#include "media/orientation.h"

#include <png.h>

enum {
    LONGEST_SIDE = 4096,
    MOST_CHUNKS = 16, /* of text, which may each inflate to megabytes */
};

/* clang-format off */
#define EACH(X) \
    X(png_image_write_to_memory) X(png_create_read_struct) X(png_create_info_struct) \
    X(png_destroy_read_struct) X(png_get_error_ptr) X(png_set_user_limits) \
    X(png_set_chunk_cache_max) X(png_init_io) X(png_read_png) X(png_get_rows) \
    X(png_get_image_width) X(png_get_image_height) X(png_get_channels) X(png_get_iCCP) \
    X(png_get_eXIf_1)
/* clang-format on */

static struct {
    EACH(LK_LIBRARY_POINTER)
} api;

static lk_library libpng = {"libpng16.so.16", "libpng", EACH(LK_LIBRARY_NAME), .pointers = &api};

bool lk_png_write(const lk_image *image, const char *path, lk_error *error)
{
    if (!lk_library_load(&libpng, error))
        return false;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    g_autoptr(GString) bytes = g_string_sized_new(size);
    if (!api.png_image_write_to_memory(&png, bytes->str, &size, 0, image->pixels, 0, nullptr))
        return lk_fail(error, LK_ERROR_IO, "cannot write %s: %s", path, png.message);
    return lk_write_file(path, g_string_set_size(bytes, size), error);
}

static void give_up(png_structp png, [[maybe_unused]] const char *message)
{
    longjmp(*(jmp_buf *)api.png_get_error_ptr(png), 1);
}

static void ignore([[maybe_unused]] png_structp png, [[maybe_unused]] const char *message)
{
}

static void premultiply(uint8_t *pixels, size_t count, size_t colours)
{
    for (uint8_t *p = pixels; p < pixels + count * (colours + 1); p += colours + 1)
        for (size_t c = 0; p[colours] < UINT8_MAX && c < colours; c++)
            p[c] = (uint8_t)((p[c] * p[colours] + UINT8_MAX / 2) / UINT8_MAX);
}

static void take_pixels(png_structp png, png_infop info, lk_raster *raster)
{
    lk_layout *layout = &raster->layout;
    int channels = api.png_get_channels(png, info);
    layout->colours = channels < LK_RGB ? LK_GREY : LK_RGB;
    layout->alpha = channels - (int)layout->colours;
    layout->original = (lk_size){(int)api.png_get_image_width(png, info),
                                 (int)api.png_get_image_height(png, info)};
    lk_layout_shrink(layout, 1);

    size_t length = (size_t)layout->size.width * channels;
    png_bytepp rows = api.png_get_rows(png, info);
    raster->pixels = g_malloc_n(layout->size.height, length);
    for (int y = 0; y < layout->size.height; y++)
        memcpy(raster->pixels + y * length, rows[y], length);
    if (layout->alpha)
        premultiply(raster->pixels, lk_area(layout->size), layout->colours);
}

static void take_metadata(png_structp png, png_infop info, lk_raster *raster)
{
    char *name;
    int compression;
    uint8_t *bytes;
    png_uint_32 size;
    if (api.png_get_iCCP(png, info, &name, &compression, &bytes, &size))
        raster->profile = g_bytes_new(bytes, size);
    if (api.png_get_eXIf_1(png, info, &size, &bytes))
        raster->layout.orientation = lk_exif_orientation(bytes, size);
}

static bool read_whole(png_structp png, png_infop info, FILE *file, jmp_buf *escape)
{
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    if (setjmp(*escape))
        return false;
    api.png_init_io(png, file);
    api.png_set_user_limits(png, LONGEST_SIDE, LONGEST_SIDE);
    api.png_set_chunk_cache_max(png, MOST_CHUNKS);
    api.png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_16, nullptr);
    return true;
}

bool lk_png_read(FILE *file, lk_raster *raster)
{
    if (!lk_library_load(&libpng, nullptr))
        return false;
    jmp_buf escape;
    png_structp png = api.png_create_read_struct(PNG_LIBPNG_VER_STRING, &escape, give_up, ignore);
    png_infop info = api.png_create_info_struct(png);
    bool sound = info && read_whole(png, info, file, &escape);
    if (sound) {
        take_pixels(png, info, raster);
        take_metadata(png, info, raster);
    }
    api.png_destroy_read_struct(&png, &info, nullptr);
    return sound;
}
