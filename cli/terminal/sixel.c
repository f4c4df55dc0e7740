/* DEC sixel graphics. A picture is cut into bands six pixels high, and each band is painted once
 * for each colour in it: a character holds one column, '?' plus a bit for each pixel to paint.
 * Colours come from a fixed cube, with ordered (Bayer) dithering. */
#include "terminal/graphics.h"

enum {
    BAND = 6,
    LEVELS = 6,
    COLOURS = LEVELS * LEVELS * LEVELS,
    SHORTEST_RUN = 4, /* shorter ones take less room written out */
};

static int level_of(int value, int x, int y)
{
    static const int bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    int threshold = bayer[y % 4][x % 4] * 16 + 8;
    return (value * (LEVELS - 1) + threshold) / UINT8_MAX;
}

static int colour_of(lk_canvas_pixel pixel, int x, int y)
{
    return (level_of(pixel.red, x, y) * LEVELS + level_of(pixel.green, x, y)) * LEVELS +
           level_of(pixel.blue, x, y);
}

static void append_palette(GString *out)
{
    const int step = 100 / (LEVELS - 1); /* components are percentages */
    for (int n = 0; n < COLOURS; n++)
        g_string_append_printf(out, "#%d;2;%d;%d;%d", n, n / (LEVELS * LEVELS) * step,
                               n / LEVELS % LEVELS * step, n % LEVELS * step);
}

static void append_pass(GString *out, int colour, const uint8_t *columns, int width)
{
    while (width > 0 && !columns[width - 1])
        width--;
    if (width == 0)
        return;
    g_string_append_printf(out, "#%d", colour);
    for (int x = 0, run = 0; x < width; x += run) {
        for (run = 1; x + run < width && columns[x + run] == columns[x];)
            run++;
        if (run >= SHORTEST_RUN)
            g_string_append_printf(out, "!%d", run);
        else
            run = 1;
        g_string_append_c(out, (char)('?' + columns[x]));
    }
    g_string_append_c(out, '$');
}

static void append_band(GString *out, const lk_canvas *canvas, int top)
{
    size_t width = canvas->width;
    g_autofree uint8_t *passes = g_malloc0_n(COLOURS, width);
    for (int y = top; y < MIN(top + BAND, canvas->height); y++)
        for (int x = 0; x < canvas->width; x++) {
            lk_canvas_pixel pixel = canvas->pixels[y * width + x];
            if (pixel.alpha)
                passes[colour_of(pixel, x, y) * width + x] |= 1 << (y - top);
        }
    for (int colour = 0; colour < COLOURS; colour++)
        append_pass(out, colour, passes + colour * width, canvas->width);
}

static void encode(GString *out, const lk_canvas *canvas)
{
    /* Square pixels; those left unpainted stay transparent. */
    g_string_append_printf(out, "\033P0;1q\"1;1;%d;%d", canvas->width, canvas->height);
    append_palette(out);
    for (int top = 0; top < canvas->height; top += BAND) {
        if (top)
            g_string_append_c(out, '-');
        append_band(out, canvas, top);
    }
    g_string_append(out, "\033\\");
}

const lk_graphics lk_sixel_graphics = {.name = "sixel", .encode = encode};
