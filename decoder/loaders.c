/* The formats that libvips reads. Each loader is called by name on bytes whose signature the
 * library has checked, so libvips never guesses a format and never sees a file's name. */
#include "job.h"
#include "media/orientation.h"
#include "pixels.h"

#include <string.h>

static const struct {
    const char *title, *operation, *options;
    int bytes_per_pixel; /* held by a loader that cannot stream */
} loaders[LK_FORMAT_COUNT] = {
    [LK_FORMAT_PNG] = {"PNG", "pngload_buffer", "unlimited", 0},
    [LK_FORMAT_WEBP] = {"WebP", "webpload_buffer", "n=1", 8},
    [LK_FORMAT_GIF] = {"GIF", "gifload_buffer", "n=1", 8},
    [LK_FORMAT_TIFF] = {"TIFF", "tiffload_buffer", "n=1", 0},
    [LK_FORMAT_BMP] = {"BMP", "magickload_buffer", "n=1", 12},
    [LK_FORMAT_PNM] = {"PNM", "ppmload_source", "", 0},
    [LK_FORMAT_HEIC] = {"HEIC", "heifload_buffer", "unlimited", 9},
    [LK_FORMAT_AVIF] = {"AVIF", "heifload_buffer", "unlimited", 9},
    [LK_FORMAT_JXL] = {"JPEG XL", "jxlload_buffer", "", 16},
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VipsOperation, g_object_unref)

bool start_loaders(const char *program)
{
    g_unsetenv("VIPS_BLOCK_UNTRUSTED");            /* it would block BMP, PNM and JPEG XL */
    g_setenv("VIPS_DISC_THRESHOLD", "100g", TRUE); /* no temporary files */
    if (VIPS_INIT(program) != 0)
        return false;
    vips_cache_set_max(0); /* the next file may be mapped at the same address */
    vips_concurrency_set(1);
    return true;
}

static void set_input(VipsOperation *load, const job *j)
{
    if (g_str_has_suffix(loaders[j->format].operation, "_source")) {
        VipsSource *source = vips_source_new_from_memory(j->bytes, j->size);
        g_object_set(load, "source", source, nullptr);
        g_object_unref(source);
    } else {
        VipsBlob *blob = vips_blob_new(nullptr, j->bytes, j->size);
        g_object_set(load, "buffer", blob, nullptr);
        vips_area_unref(VIPS_AREA(blob));
    }
}

/* Reads the header alone. Pixels are decoded when they are asked for. */
static VipsImage *open_image(const job *j, const char *options)
{
    g_autoptr(VipsOperation) load = vips_operation_new(loaders[j->format].operation);
    set_input(load, j);
    g_object_set(load, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", VIPS_FAIL_ON_ERROR, nullptr);
    VipsImage *image = nullptr;
    if (vips_object_set_from_string(VIPS_OBJECT(load), options) == 0 &&
        vips_object_build(VIPS_OBJECT(load)) == 0)
        g_object_get(load, "out", &image, nullptr);
    vips_object_unref_outputs(VIPS_OBJECT(load));
    return image;
}

/* Whether a HEIF file holds a mirror box, or a rotation box with an angle other than zero. */
static bool is_turned_by_container(const job *j)
{
    const uint8_t *rotation = memmem(j->bytes, j->size - 1, "\0\0\0\x09irot", 8);
    return (rotation && rotation[8] & 3) || memmem(j->bytes, j->size, "\0\0\0\x09imir", 8);
}

/* libheif obeys the container and libvips then ignores EXIF, which is right unless EXIF is all
 * there is. */
static int orientation_of(VipsImage *image, const job *j)
{
    if (j->format != LK_FORMAT_HEIC && j->format != LK_FORMAT_AVIF)
        return vips_image_get_orientation(image);
    const void *exif;
    size_t size;
    if (!vips_image_get_typeof(image, VIPS_META_EXIF_NAME) || is_turned_by_container(j) ||
        vips_image_get_blob(image, VIPS_META_EXIF_NAME, &exif, &size) != 0)
        return 0;
    return lk_exif_orientation(exif, size);
}

/* libvips does not count the frames of a PNG, which announces them before its pixels. */
static bool is_sequence(VipsImage *image, const job *j)
{
    const uint8_t *pixels =
        j->format == LK_FORMAT_PNG ? memmem(j->bytes, j->size, "IDAT", 4) : nullptr;
    return pixels ? memmem(j->bytes, pixels - j->bytes, "\0\0\0\010acTL", 8) != nullptr
                  : vips_image_get_n_pages(image) > 1;
}

static uint64_t memory_needed(VipsImage *image, lk_format format, int shrink)
{
    uint64_t per_pixel = loaders[format].bytes_per_pixel;
    if (vips_image_get_typeof(image, "interlaced"))
        per_pixel += VIPS_IMAGE_SIZEOF_PEL(image);
    return VIPS_IMAGE_N_PELS(image) * per_pixel + memory_to_read(image, shrink);
}

/* libwebp is fastest when it shrinks as it decodes. */
static bool read_shrunk_webp(job *j, lk_size original, int shrink)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *options =
        g_strconcat("scale=", g_ascii_dtostr(number, sizeof number, 1.0 / shrink), nullptr);
    g_autoptr(VipsImage) image = open_image(j, options);
    if (!image || !read_pixels(image, 1, &j->raster))
        return false;
    j->raster.layout.original = original;
    j->raster.layout.shrink = 0;
    return true;
}

static bool decode(job *j)
{
    g_autoptr(VipsImage) image = open_image(j, loaders[j->format].options);
    if (!image)
        return false;
    lk_size size = {image->Xsize, image->Ysize};
    /* Plain averaging aliases, so the last factor of two is left to the resize filter. */
    int shrink = MAX(1, MAX(size.width, size.height) / 2 / j->side);
    wait_for_room(size, memory_needed(image, j->format, shrink));
    j->raster.layout.orientation = orientation_of(image, j);
    j->raster.layout.sequence = is_sequence(image, j);
    if (j->format == LK_FORMAT_WEBP && shrink > 1 && shrink <= MIN(size.width, size.height))
        return read_shrunk_webp(j, size, shrink);
    return read_pixels(image, shrink, &j->raster);
}

/* libvips keeps a line "who: what" for each layer that failed, and the first is the cause. */
static char *failure_reason(void)
{
    g_autofree char *text = g_utf8_make_valid(vips_error_buffer(), -1);
    text[strcspn(text, "\n")] = '\0';
    const char *colon = strstr(text, ": ");
    return g_strdup(colon ? colon + 2 : *text ? text : "no reason given");
}

/* libvips would take all that follows a comment in such a file as part of it. */
static bool is_text_with_bare_returns(const job *j)
{
    return j->format == LK_FORMAT_PNM && j->bytes[1] <= '3' && !memchr(j->bytes, '\n', j->size) &&
           memchr(j->bytes, '#', j->size);
}

bool decode_with_loader(job *j, lk_error *error)
{
    const char *title = loaders[j->format].title;
    if (!vips_type_find("VipsOperation", loaders[j->format].operation))
        return lk_fail(error, LK_ERROR_INPUT, "the installed libvips cannot read %s", title);
    if (is_text_with_bare_returns(j))
        return lk_fail(error, LK_ERROR_INPUT, "its lines end in CR alone; save it with LF or CRLF");
    vips_error_clear();
    if (decode(j))
        return true;
    g_autofree char *reason = failure_reason();
    return lk_fail(error, LK_ERROR_INPUT, "damaged or unsupported %s: %s", title, reason);
}
