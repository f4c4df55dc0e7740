/* A block's DC term is eight times its mean, so the DC terms are the picture at 1/8 scale. Each is
 * coded at the start of its block, as a difference from the component's previous one. */
#include "media/jpeg_dc.h"

#include "media/jpeg_dc_scan.h"

enum {
    MID_GREY = 128,
    /* libjpeg clamps means within this distance of mid grey, and wraps those beyond. */
    MEAN_RANGE = 512
};

struct lk_dc_reader {
    lk_dc_tables tables;
    lk_dc_buffer stream, starts, samples;
};

/* A file whose blocks have been found. */
typedef struct {
    lk_dc_header header;
    lk_dc_stream stream;
    const uint32_t *starts;
} located;

lk_dc_reader *lk_dc_reader_new(void)
{
    return g_new0(lk_dc_reader, 1);
}

void lk_dc_reader_free(lk_dc_reader *reader)
{
    if (!reader)
        return;
    g_free(reader->stream.data);
    g_free(reader->starts.data);
    g_free(reader->samples.data);
    g_free(reader);
}

/* `starts` is that of the component's first block. False if a mean is out of range. */
static bool read_plane(const located *file, const lk_dc_component *component,
                       const lk_dc_code *code, const uint32_t *starts, uint8_t *samples)
{
    const lk_dc_header *header = &file->header;
    const uint8_t *stream = file->stream.bytes;
    size_t across = (size_t)component->across, blocks = across * (size_t)component->down;
    size_t stride = header->mcus_across * across, mcu_blocks = header->mcu_blocks;
    size_t places[LK_DC_MCU_BLOCKS], until_restart = header->interval_mcus;
    for (size_t n = 0; n < blocks; n++)
        places[n] = n / across * stride + n % across;

    int64_t term = 0, quantum = component->quantum;
    for (size_t row = 0; row < header->mcus_down; row++, samples += stride * (blocks / across))
        for (size_t x = 0; x < stride; x += across, starts += mcu_blocks) {
            for (size_t n = 0; n < blocks; n++) {
                term += lk_dc_difference(code, lk_jpeg_window(stream, starts[n]));
                int64_t mean = (term * quantum + 4) >> 3;
                if (mean < -MEAN_RANGE || mean >= MEAN_RANGE)
                    return false;
                samples[x + places[n]] = (uint8_t)CLAMP(mean + MID_GREY, 0, UINT8_MAX);
            }
            if (--until_restart == 0) {
                until_restart = header->interval_mcus;
                term = 0;
            }
        }
    return true;
}

static lk_dc_plane describe_plane(const lk_dc_header *header, int n, const uint8_t *samples)
{
    int shrink_x = header->components[0].across / header->components[n].across;
    int shrink_y = header->components[0].down / header->components[n].down;
    return (lk_dc_plane){.samples = samples,
                         .width = (header->width - 1) / (8 * shrink_x) + 1,
                         .height = (header->height - 1) / (8 * shrink_y) + 1,
                         .stride = header->mcus_across * (size_t)header->components[n].across,
                         .shrink_x = shrink_x,
                         .shrink_y = shrink_y};
}

static bool read_planes(lk_dc_reader *reader, const located *file, lk_dc_image *image)
{
    const lk_dc_header *header = &file->header;
    const uint32_t *starts = file->starts;
    uint8_t *samples = lk_dc_reserve(&reader->samples, lk_dc_blocks(header));
    if (!samples)
        return false;
    *image = (lk_dc_image){
        .width = header->width, .height = header->height, .components = header->component_count};
    for (int n = 0; n < header->component_count; n++) {
        const lk_dc_component *component = &header->components[n];
        if (!read_plane(file, component, &reader->tables.components[n].dc, starts, samples))
            return false;
        image->planes[n] = describe_plane(header, n, samples);
        size_t blocks = (size_t)component->across * (size_t)component->down;
        starts += blocks;
        samples += blocks * header->mcus_across * header->mcus_down;
    }
    return true;
}

bool lk_dc_read(lk_dc_reader *reader, const uint8_t *bytes, size_t size, lk_dc_image *image)
{
    located file;
    if (!lk_dc_parse_header(bytes, size, &file.header) ||
        !lk_dc_compile(&reader->tables, &file.header) ||
        !lk_dc_unstuff(&file.header, &reader->stream, &file.stream))
        return false;
    file.starts = lk_dc_find_blocks(&file.header, &reader->tables, &file.stream, &reader->starts);
    return file.starts && read_planes(reader, &file, image);
}
