/* Camera RAW, through the JPEG that the camera put inside, or else developed at half size. */
#include "job.h"
#include "media/jpeg.h"

#include <libraw.h>

enum {
    BYTES_PER_PHOTOSITE = 10,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(libraw_data_t, libraw_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(libraw_processed_image_t, libraw_dcraw_clear_mem)

static bool fail_with(int code, lk_error *error)
{
    return lk_fail(error, LK_ERROR_INPUT, "damaged or unsupported camera RAW: %s",
                   code > 0 ? g_strerror(code) : libraw_strerror(code));
}

/* LibRaw also accepts a scanner's 16-bit grey TIFF, and would see a colour mosaic in it. */
static bool is_from_camera(const libraw_data_t *raw)
{
    return raw->idata.dng_version || raw->thumbnail.tlength || raw->color.cam_xyz[0][0] != 0 ||
           raw->color.cam_mul[0] > 0;
}

/* A preview smaller than what is asked for is a mere thumbnail, often with black bars. */
static bool read_preview(libraw_data_t *raw, job *j)
{
    const libraw_thumbnail_t *preview = &raw->thumbnail;
    if (libraw_unpack_thumb(raw) != LIBRAW_SUCCESS || preview->tformat != LIBRAW_THUMBNAIL_JPEG)
        return false;
    g_autoptr(lk_dc_reader) dc = lk_dc_reader_new();
    lk_jpeg_source source = {(const uint8_t *)preview->thumb, preview->tlength, nullptr};
    const lk_size *size = &j->raster.layout.original;
    if (lk_jpeg_decode(&source, (lk_size){j->side, j->side}, dc, &j->raster, nullptr) &&
        MAX(size->width, size->height) >= j->side) {
        lk_raster_fit(&j->raster, (lk_size){j->side, j->side});
        return true;
    }
    lk_raster_clear(&j->raster);
    return false;
}

static bool develop(libraw_data_t *raw, lk_raster *raster, lk_error *error)
{
    lk_size sensor = {raw->sizes.raw_width, raw->sizes.raw_height};
    wait_for_room(sensor, lk_area(sensor) * BYTES_PER_PHOTOSITE);
    raw->params.half_size = 1;
    raw->params.use_camera_wb = 1;
    raw->params.user_flip = 0;
    libraw_set_gamma(raw, 0, 1 / 2.4F); /* sRGB's curve */
    libraw_set_gamma(raw, 1, 12.92F);
    int code = libraw_unpack(raw);
    if (code == LIBRAW_SUCCESS)
        code = libraw_dcraw_process(raw);
    g_autoptr(libraw_processed_image_t) image =
        code == LIBRAW_SUCCESS ? libraw_dcraw_make_mem_image(raw, &code) : nullptr;
    if (!image)
        return fail_with(code, error);
    raster->layout = (lk_layout){.size = {image->width, image->height}, .colours = image->colors};
    raster->pixels = g_memdup2(image->data, image->data_size);
    return true;
}

static bool is_tall(lk_size size)
{
    return size.height > size.width;
}

/* Most previews lie as the sensor does, but some cameras turn theirs upright. */
static void set_pose(lk_layout *layout, lk_size sensor, int flip)
{
    static const int orientations[] = {1, 2, 4, 3, 5, 8, 6, 7};
    bool turned = is_tall(layout->size) != is_tall(sensor);
    layout->original = turned ? (lk_size){sensor.height, sensor.width} : sensor;
    layout->shrink = 0;
    if (flip && !turned)
        layout->orientation = orientations[flip & 7];
}

bool decode_raw(job *j, lk_error *error)
{
    g_autoptr(libraw_data_t) raw = libraw_init(0);
    if (!raw)
        return lk_fail(error, LK_ERROR_IO, "out of memory");
    int code = libraw_open_buffer(raw, (void *)j->bytes, j->size);
    if (j->format == LK_FORMAT_TIFF && (code != LIBRAW_SUCCESS || !is_from_camera(raw)))
        return lk_fail(error, LK_ERROR_FOREIGN, "not camera RAW");
    if (code != LIBRAW_SUCCESS)
        return fail_with(code, error);

    lk_size sensor = {raw->sizes.width, raw->sizes.height};
    int flip = raw->sizes.flip;
    if (!read_preview(raw, j) && !develop(raw, &j->raster, error))
        return false;
    set_pose(&j->raster.layout, sensor, flip);
    j->format = LK_FORMAT_RAW;
    return true;
}
