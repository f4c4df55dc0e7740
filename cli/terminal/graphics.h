/* The ways in which terminals draw pictures. */
#pragma once

#include "likeness.h"

#include <glib.h>

typedef struct {
    uint8_t red, green, blue;
    uint8_t alpha; /* 0 or 255 */
} lk_canvas_pixel;

typedef struct {
    int columns, rows; /* the cells it covers */
    int width, height;
    lk_canvas_pixel *pixels;
} lk_canvas;

typedef struct {
    const char *name;
    int cell_width, cell_height; /* the pixels it draws in a cell; 0 for the terminal's own */
    /* Appends what draws the canvas at the cursor, leaving that on the canvas's last row. */
    void (*encode)(GString *out, const lk_canvas *canvas);
} lk_graphics;

extern const lk_graphics lk_kitty_graphics, lk_iterm_graphics, lk_sixel_graphics, lk_block_graphics;

/* `*graphics` is NULL for "none", and for "auto" where no way is known to work. */
bool lk_choose_graphics(const char *name, const lk_graphics **graphics, lk_error *error);
