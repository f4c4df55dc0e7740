/* Two pixels a cell on any true-colour terminal: a half block, and the background behind it. */
#include "terminal/graphics.h"
#include "terminal/terminal.h"

enum {
    FOREGROUND = 38,
    BACKGROUND = 48,
};

static void append_colour(GString *out, int layer, lk_canvas_pixel pixel)
{
    g_string_append_printf(out, "\033[%d;2;%d;%d;%dm", layer, pixel.red, pixel.green, pixel.blue);
}

static void append_cell(GString *out, lk_canvas_pixel upper, lk_canvas_pixel lower)
{
    if (!upper.alpha && !lower.alpha) {
        g_string_append_c(out, ' ');
        return;
    }
    if (upper.alpha && lower.alpha)
        append_colour(out, BACKGROUND, upper);
    append_colour(out, FOREGROUND, lower.alpha ? lower : upper);
    g_string_append(out, lower.alpha ? "▄" LK_PLAIN : "▀" LK_PLAIN);
}

static void encode(GString *out, const lk_canvas *canvas)
{
    for (int y = 0; y < canvas->height; y += 2) {
        const lk_canvas_pixel *upper = canvas->pixels + (size_t)y * canvas->width;
        if (y)
            g_string_append_c(out, '\n');
        for (int x = 0; x < canvas->width; x++)
            append_cell(out, upper[x], upper[canvas->width + x]);
    }
}

const lk_graphics lk_block_graphics = {"blocks", 1, 2, encode};
