/* iTerm2's inline images: an image file in base64. BMP is the simplest one with transparency. */
#include "terminal/graphics.h"

enum {
    FILE_HEADER = 14,
    V4_HEADER = 108,
    HEADERS = FILE_HEADER + V4_HEADER,
    ONE_PLANE_32_BITS = 1 | 32 << 16,
    BIT_FIELDS = 3,
    SRGB = 0x73524742,
};

static GByteArray *bitmap_of(const lk_canvas *canvas)
{
    uint32_t stride = sizeof *canvas->pixels * canvas->width, size = stride * canvas->height;
    // clang-format off
    const uint32_t fields[HEADERS / sizeof(uint32_t)] = {
        HEADERS + size, 0, HEADERS,
        V4_HEADER, canvas->width, canvas->height, ONE_PLANE_32_BITS, BIT_FIELDS, size,
        0, 0, 0, 0,                         /* no resolution, no palette */
        0xFF, 0xFF00, 0xFF0000, 0xFF000000, /* where red, green, blue and alpha are */
        SRGB,
    };
    // clang-format on
    GByteArray *file = g_byte_array_sized_new(HEADERS + size);
    g_byte_array_append(file, (const guint8 *)"BM", 2);
    for (size_t n = 0; n < G_N_ELEMENTS(fields); n++) {
        uint32_t field = GUINT32_TO_LE(fields[n]);
        g_byte_array_append(file, (const guint8 *)&field, sizeof field);
    }
    for (size_t y = canvas->height; y-- > 0;)
        g_byte_array_append(file, (const guint8 *)canvas->pixels + y * stride, stride);
    return file;
}

static void encode(GString *out, const lk_canvas *canvas)
{
    g_autoptr(GByteArray) file = bitmap_of(canvas);
    g_autofree char *data = g_base64_encode(file->data, file->len);
    g_string_append_printf(
        out, "\033]1337;File=inline=1;size=%u;width=%d;height=%d;preserveAspectRatio=0:%s\a",
        file->len, canvas->columns, canvas->rows, data);
}

/* The terminal scales the picture, and limits its size, so the resolution is fixed. */
const lk_graphics lk_iterm_graphics = {"iterm", 8, 16, encode};
