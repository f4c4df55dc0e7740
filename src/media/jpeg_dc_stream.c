#include "media/jpeg_dc_stream.h"

#include <glib.h>
#include <string.h>

enum {
    NO_MARKER = 0,
    FIRST_RESTART = 0xD0,
    RESTART_MARKERS = 8,
    END_OF_IMAGE = 0xD9
};

void *lk_dc_reserve(lk_dc_buffer *buffer, size_t size)
{
    if (size > buffer->size) {
        g_free(buffer->data);
        buffer->data = g_try_malloc(size);
        buffer->size = buffer->data ? size : 0;
    }
    return buffer->data;
}

/* Copies up to the next marker and returns it, advancing both pointers. FF 00 stands for FF. */
static int copy_to_marker(const uint8_t **from, const uint8_t *end, uint8_t **to)
{
    const uint8_t *in = *from, *flag;
    uint8_t *out = *to;
    while ((flag = memchr(in, 0xFF, (size_t)(end - in))) && flag + 1 < end) {
        out = mempcpy(out, in, (size_t)(flag - in));
        if (flag[1] != 0) {
            while (*flag == 0xFF && flag + 1 < end) /* fill */
                flag++;
            *from = flag + 1;
            *to = out;
            return *flag;
        }
        *out++ = 0xFF;
        in = flag + 2;
    }
    return NO_MARKER;
}

bool lk_dc_unstuff(const lk_dc_header *header, lk_dc_buffer *buffer, lk_dc_stream *stream)
{
    /* One more fence keeps loads from inside the last one within the buffer. */
    size_t count = header->intervals, room = header->scan_size + (count + 1) * LK_DC_FENCE;
    if (count > header->scan_size / 2 || room > INT32_MAX / 8 ||
        !lk_dc_reserve(buffer, count * sizeof(lk_dc_span) + room))
        return false;
    stream->intervals = buffer->data;
    stream->bytes = (uint8_t *)(stream->intervals + count);

    const uint8_t *in = header->scan, *end = in + header->scan_size;
    uint8_t *out = stream->bytes;
    for (size_t n = 0; n < count; n++) {
        int expected = n + 1 < count ? FIRST_RESTART + (int)(n % RESTART_MARKERS) : END_OF_IMAGE;
        stream->intervals[n].start = 8 * (uint32_t)(out - stream->bytes);
        if (copy_to_marker(&in, end, &out) != expected)
            return false;
        stream->intervals[n].end = 8 * (uint32_t)(out - stream->bytes);
        memset(out, 0xFF, 2 * (size_t)LK_DC_FENCE);
        out += LK_DC_FENCE;
    }
    return true;
}
