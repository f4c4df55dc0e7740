/* kitty's graphics protocol: raw RGBA in base64, sent in chunks and scaled to a box of cells. */
#include "terminal/graphics.h"

enum {
    CHUNK = 4096 /* the most that one escape sequence may carry */
};

static void encode(GString *out, const lk_canvas *canvas)
{
    size_t size = sizeof *canvas->pixels * canvas->width * canvas->height;
    g_autofree char *data = g_base64_encode((const guchar *)canvas->pixels, size);
    size_t length = strlen(data);
    for (size_t sent = 0; sent < length; sent += CHUNK) {
        g_string_append(out, "\033_G");
        /* Transmit and show, 32 bits a pixel, no reply. */
        if (sent == 0)
            g_string_append_printf(out, "a=T,f=32,q=2,s=%d,v=%d,c=%d,r=%d,", canvas->width,
                                   canvas->height, canvas->columns, canvas->rows);
        g_string_append_printf(out, "m=%d;%.*s\033\\", sent + CHUNK < length, CHUNK, data + sent);
    }
}

const lk_graphics lk_kitty_graphics = {.name = "kitty", .encode = encode};
