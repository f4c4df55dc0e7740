#include "media/png_file.h"

#include "base/library.h"
#include "base/outfile.h"

#include <png.h>

#define EACH(X) X(png_image_write_to_memory)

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
    if (!api.png_image_write_to_memory(&png, bytes->str, &size, 0, image->pixels, 0, NULL))
        return lk_fail(error, LK_ERROR_IO, "cannot write %s: %s", path, png.message);
    return lk_write_file(path, g_string_set_size(bytes, size), error);
}
