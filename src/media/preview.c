/* A preview is a plain JPEG, so that a browser can show it as it is. */
#include "media/preview.h"

#include "base/error.h"
#include "media/jpeg.h"
#include "media/jpeg_trap.h"
#include "media/orientation.h"

#include <stdlib.h>

enum {
    QUALITY = 75,
};

typedef struct {
    struct jpeg_compress_struct jpeg;
    lk_jpeg_trap trap;
    unsigned char *bytes;
    unsigned long size;
} encoding;

static bool compress(encoding *e, const lk_image *image, int quality)
{
    j_compress_ptr jpeg = &e->jpeg;
    if (setjmp(e->trap.escape))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &e->bytes, &e->size);
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < jpeg->image_height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){image->pixels + y * image->width * 3}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

GBytes *lk_jpeg_encode(const lk_image *image, int quality, lk_error *error)
{
    encoding e = {};
    e.jpeg.err = lk_jpeg_trap_init(&e.trap, error);
    bool compressed = compress(&e, image, quality);
    /* Until this is called, `bytes` may point to a buffer that libjpeg has outgrown and freed. */
    if (!compressed && e.bytes)
        e.jpeg.dest->term_destination(&e.jpeg);
    jpeg_destroy_compress(&e.jpeg);
    GBytes *preview = compressed ? g_bytes_new(e.bytes, e.size) : nullptr;
    free(e.bytes);
    return preview;
}

GBytes *lk_preview_encode(const lk_image *image, lk_error *error)
{
    return lk_jpeg_encode(image, QUALITY, error);
}

lk_image *lk_preview_decode(const void *bytes, size_t size, int width, int height, lk_error *error)
{
    lk_size box = {MAX(width, 1), MAX(height, 1)};
    g_auto(lk_raster) raster = {};
    if (size == 0 ||
        !lk_jpeg_decode(&(lk_jpeg_source){bytes, size, nullptr}, box, nullptr, &raster, nullptr) ||
        raster.layout.colours != LK_RGB || *raster.layout.warning) {
        lk_set_error(error, LK_ERROR_DAMAGED, "a stored preview is damaged");
        return nullptr;
    }
    lk_raster_fit(&raster, box);
    return lk_raster_upright(&raster);
}
