/* A block's DC term is eight times its mean, so the DC terms are the picture at 1/8 scale. Each is
 * coded at the start of its block, as a difference from the component's previous one. */
#include "media/jpeg_dc.h"

#include "media/jpeg_dc_scan.h"

struct lk_dc_reader {
    lk_dc_tables tables;
    lk_dc_buffer stream, starts, samples;
    int16_t terms[LK_DC_MOST_SAMPLING * (LK_DC_LONGEST_SIDE / 8 + LK_DC_MOST_SAMPLING)];
};

/* A component part-way through being read. */
typedef struct {
    lk_jpeg_layout layout;
    const uint32_t *starts; /* that of its first block in the scan */
    int16_t term;
    uint8_t *samples;
} channel;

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

/* Terms count from 0 again at each restart, which may fall anywhere in a row of MCUs. */
static void read_terms(const lk_dc_header *header, const uint8_t *stream, channel *from, size_t row,
                       int16_t *terms)
{
    size_t mcu = row * header->mcus_across, end = mcu + header->mcus_across;
    size_t since_restart = mcu % header->interval_mcus;
    for (size_t count; mcu < end; mcu += count, since_restart = 0) {
        count = MIN(header->interval_mcus - since_restart, end - mcu);
        from->term =
            lk_jpeg_walk()->terms(&from->layout, stream, from->starts + mcu * header->mcu_blocks,
                                  count, since_restart ? from->term : 0, terms);
        terms += count * from->layout.across;
    }
}

/* A row of MCUs at a time, so that its bits are in the cache for every component. */
static bool read_samples(const lk_dc_header *header, const uint8_t *stream, channel *channels,
                         int16_t *terms)
{
    for (size_t row = 0; row < header->mcus_down; row++)
        for (int n = 0; n < header->component_count; n++) {
            size_t count = channels[n].layout.stride * channels[n].layout.down;
            read_terms(header, stream, &channels[n], row, terms);
            if (!lk_jpeg_walk()->means(terms, count, (int16_t)header->components[n].quantum,
                                       channels[n].samples + row * count))
                return false;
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

static bool read_planes(lk_dc_reader *reader, const lk_dc_header *header, const uint8_t *stream,
                        const uint32_t *starts, lk_dc_image *image)
{
    uint8_t *samples = lk_dc_reserve(&reader->samples, lk_dc_blocks(header));
    if (!samples)
        return false;
    *image = (lk_dc_image){
        .width = header->width, .height = header->height, .components = header->component_count};
    channel channels[LK_DC_COMPONENTS];
    for (int n = 0; n < header->component_count; n++) {
        image->planes[n] = describe_plane(header, n, samples);
        lk_jpeg_layout layout = {.code = &reader->tables.components[n]->differences,
                                 .across = (size_t)header->components[n].across,
                                 .down = (size_t)header->components[n].down,
                                 .mcu_blocks = header->mcu_blocks,
                                 .stride = image->planes[n].stride};
        channels[n] = (channel){.layout = layout, .starts = starts, .samples = samples};
        starts += layout.across * layout.down;
        samples += layout.stride * layout.down * header->mcus_down;
    }
    return read_samples(header, stream, channels, reader->terms);
}

bool lk_dc_read(lk_dc_reader *reader, const uint8_t *bytes, size_t size, lk_dc_image *image)
{
    lk_dc_header header;
    lk_dc_stream stream;
    if (!lk_dc_parse_header(bytes, size, &header) || !lk_dc_compile(&reader->tables, &header) ||
        !lk_dc_unstuff(&header, &reader->stream, &stream))
        return false;
    const uint32_t *starts = lk_dc_find_blocks(&header, &reader->tables, &stream, &reader->starts);
    return starts && read_planes(reader, &header, stream.bytes, starts, image);
}
