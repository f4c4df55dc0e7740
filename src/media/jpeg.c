#include "media/jpeg.h"

#include "base/error.h"
#include "media/gate.h"
#include "media/jpeg_trap.h"
#include "media/orientation.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SCANS = 100, /* encoders write about ten, and each can cost a pass over the whole picture */
    FINE_DC_STEP = 16, /* two grey levels */
};

typedef struct {
    const lk_jpeg_source *source;
    lk_size box;
    lk_dc_reader *dc;
    lk_raster *raster;
    struct jpeg_decompress_struct jpeg;
    lk_jpeg_trap trap;
    uint64_t reserved; /* at the gate */
    int scans, max_scans;
} decoding;

static int find_orientation(j_decompress_ptr jpeg)
{
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > 6 && memcmp(marker->data, "Exif\0", 5) == 0)
            return lk_exif_orientation(marker->data, marker->data_length);
    return 0;
}

static GBytes *find_profile(j_decompress_ptr jpeg)
{
    JOCTET *bytes;
    unsigned size;
    if (!jpeg_read_icc_profile(jpeg, &bytes, &size))
        return nullptr;
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}

/* The most that libjpeg's fast transforms can shrink by and still fill the box. The DC reader is so
 * much faster that it may fall a sixth short, which lets in cameras of five megapixels. */
static int choose_shrink(const decoding *d, lk_size original)
{
    lk_size wanted = lk_size_within(original, d->box);
    double ratio = (double)MAX(original.width, original.height) / MAX(wanted.width, wanted.height);
    if (ratio >= (d->dc ? 8 * 0.83 : 8))
        return 8;
    return ratio >= 4 ? 4 : ratio >= 2 ? 2 : 1;
}

static void read_header(decoding *d)
{
    j_decompress_ptr jpeg = &d->jpeg;
    if (d->source->bytes) {
        jpeg_mem_src(jpeg, d->source->bytes, d->source->size);
    } else {
        (void)fseek(d->source->stream, 0, SEEK_SET);
        jpeg_stdio_src(jpeg, d->source->stream);
    }
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);

    lk_layout *layout = &d->raster->layout;
    layout->original = (lk_size){(int)jpeg->image_width, (int)jpeg->image_height};
    layout->colours = jpeg->num_components;
    layout->orientation = find_orientation(jpeg);
    lk_layout_shrink(layout, choose_shrink(d, layout->original));
    d->raster->profile = find_profile(jpeg);
}

/* A file of several scans is held whole, as coefficients. */
static uint64_t memory_needed(decoding *d)
{
    uint64_t bytes = lk_area(d->raster->layout.size) * d->jpeg.num_components;
    if (jpeg_has_multiple_scans(&d->jpeg))
        for (int c = 0; c < d->jpeg.num_components; c++) {
            const jpeg_component_info *component = &d->jpeg.comp_info[c];
            bytes += sizeof(JBLOCK) * component->width_in_blocks * component->height_in_blocks;
        }
    return bytes;
}

static void resize_plane(const lk_dc_plane *plane, lk_size original, lk_size size, uint8_t *out)
{
    lk_resize(&(lk_resampling){
        .source = plane->samples,
        .source_width = plane->width,
        .source_height = plane->height,
        .source_stride = plane->stride,
        .right = original.width / (8.0 * plane->shrink_x),
        .bottom = original.height / (8.0 * plane->shrink_y),
        .target = out,
        .width = size.width,
        .height = size.height,
        .stride = size.width,
        .channels = 1,
    });
}

/* Each plane goes straight to the final size, so colours are converted for those pixels alone. */
static bool read_dc_terms(decoding *d)
{
    lk_layout *layout = &d->raster->layout;
    J_COLOR_SPACE space = d->jpeg.jpeg_color_space;
    lk_dc_image image;
    if (!d->dc || !d->source->bytes || layout->shrink != 8 ||
        (space != JCS_YCbCr && space != JCS_GRAYSCALE) ||
        !lk_dc_read(d->dc, d->source->bytes, d->source->size, &image))
        return false;

    layout->size = lk_size_within(layout->original, d->box);
    layout->shrink = 0;
    size_t count = lk_area(layout->size);
    g_autofree uint8_t *planes = g_malloc_n(count, image.components);
    for (int c = 0; c < image.components; c++)
        resize_plane(&image.planes[c], layout->original, layout->size, planes + c * count);
    if (space == JCS_GRAYSCALE) {
        d->raster->pixels = g_steal_pointer(&planes);
    } else {
        d->raster->pixels = g_malloc_n(count, 3);
        lk_resample()->ycc_to_rgb(planes, planes + count, planes + 2 * count, count,
                                  d->raster->pixels);
    }
    return true;
}

/* At 1/8 scale a progressive file is done once its DC terms are in, which is usually after the
 * first scan. A file with no end marker is read on, so that its flaw is reported. */
static bool has_enough_scans(const decoding *d)
{
    const struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (!jpeg->progressive_mode || d->raster->layout.shrink != 8)
        return false;
    for (int c = 0; c < jpeg->num_components; c++) {
        int missing_bits = jpeg->coef_bits[c][0];
        if (missing_bits < 0 ||
            (missing_bits > 0 &&
             jpeg->comp_info[c].quant_table->quantval[0] << missing_bits > FINE_DC_STEP))
            return false;
    }
    return memmem(jpeg->src->next_input_byte, jpeg->src->bytes_in_buffer, "\xff\xd9", 2);
}

static void read_scans(decoding *d)
{
    for (int event = 0; event != JPEG_REACHED_EOI;) {
        event = jpeg_consume_input(&d->jpeg);
        if (event == JPEG_SCAN_COMPLETED && (++d->scans == d->max_scans || has_enough_scans(d)))
            break;
    }
    jpeg_start_output(&d->jpeg, d->jpeg.input_scan_number);
}

static void read_pixels(decoding *d)
{
    j_decompress_ptr jpeg = &d->jpeg;
    const lk_layout *layout = &d->raster->layout;
    jpeg->scale_denom = layout->shrink;
    jpeg->buffered_image = jpeg_has_multiple_scans(jpeg);
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    if (jpeg->buffered_image)
        read_scans(d);

    size_t stride = (size_t)layout->size.width * layout->colours;
    d->raster->pixels = g_malloc_n(stride, layout->size.height);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = d->raster->pixels + jpeg->output_scanline * stride;
        jpeg_read_scanlines(jpeg, &row, 1);
        /* Everyone follows Photoshop, which stores inks inverted. */
        if (layout->colours == LK_CMYK)
            for (size_t i = 0; i < stride; i++)
                row[i] = 255 - row[i];
    }
}

static bool read_picture(decoding *d, lk_error *error)
{
    if (setjmp(d->trap.escape))
        return false;
    jpeg_create_decompress(&d->jpeg);
    read_header(d);
    if (d->jpeg.out_color_space == JCS_UNKNOWN)
        return lk_fail(error, LK_ERROR_INPUT, "a JPEG of %d channels is not supported",
                       d->jpeg.num_components);
    lk_size original = d->raster->layout.original;
    uint64_t needed = memory_needed(d);
    if (!lk_gate_enter(original.width, original.height, needed, error))
        return false;
    d->reserved = needed;
    if (!read_dc_terms(d))
        read_pixels(d);
    return true;
}

static bool attempt(decoding *d, lk_error *error)
{
    d->jpeg.err = lk_jpeg_trap_init(&d->trap, error);
    d->reserved = d->scans = 0;
    bool read = read_picture(d, error);
    jpeg_destroy_decompress(&d->jpeg);
    lk_gate_leave(d->reserved);
    return read;
}

bool lk_jpeg_decode(const lk_jpeg_source *source, lk_size box, lk_dc_reader *dc, lk_raster *raster,
                    lk_error *error)
{
    decoding d = {.source = source, .box = box, .dc = dc, .raster = raster, .max_scans = MAX_SCANS};
    const char *warning = d.trap.warning;
    if (!attempt(&d, error)) {
        if (d.scans == 0)
            return false;
        /* Viewers show the scans that came before the damage. */
        lk_raster_clear(raster);
        d.max_scans = d.scans;
        if (!attempt(&d, error))
            return false;
    }
    if (d.scans == d.max_scans)
        warning = "only its first scans could be read";
    g_strlcpy(raster->layout.warning, warning, sizeof raster->layout.warning);
    return true;
}
